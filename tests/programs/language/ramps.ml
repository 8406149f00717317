(* Loads a table within Gc.ramp_up, works, and then resumes what was put off. *)

let churn () =
  let kept = Array.make 50_000 [] in
  for i = 1 to 1_000_000 do
    kept.(i mod 50_000) <- [ i; i ]
  done

let () =
  let table, put_off = Gc.ramp_up (fun () -> Array.init 500_000 (fun i -> [ i; i ])) in
  churn ();
  Gc.ramp_down put_off;
  churn ();
  print_int (Array.length table)
