;; Books made-up payments into persistent maps, and keeps the last few monthly closings.
(defn payment [i]
  {:account (str "acct-" (mod (* i 7919) 20011)) :cents (mod (* i 31) 9973) :tag (keyword (str "t" (mod i 17)))})

(defn book [ledger {:keys [account cents tag]}]
  (-> ledger
      (update-in [account :total] (fnil + 0) cents)
      (update-in [account :tags] (fnil conj #{}) tag)))

(loop [month 0 closings ()]
  (if (< month 12)
    (let [ledger (reduce book {} (map payment (range (* month 50000) (* (inc month) 50000))))]
      (recur (inc month) (doall (take 3 (cons ledger closings)))))
    (println (map #(reduce + (map :total (vals %))) closings))))
