(* One domain parses batches of orders, and another keeps the latest of them in a table. *)

let batches = int_of_string Sys.argv.(1)
let queue = Queue.create ()
let lock = Mutex.create ()
let changed = Condition.create ()

let when_queue holds action =
  Mutex.protect lock (fun () ->
      while not (holds (Queue.length queue)) do
        Condition.wait changed lock
      done;
      Condition.broadcast changed;
      action queue)

let produce () =
  for batch = 1 to batches do
    let line i = Printf.sprintf "%d,item%d,%d" ((batch * 500) + i) (i * batch mod 977) i in
    let orders = List.init 500 (fun i -> String.split_on_char ',' (line i)) in
    when_queue (fun waiting -> waiting < 16) (Queue.push orders)
  done

let () =
  let producer = Domain.spawn produce in
  let latest = Hashtbl.create 16 in
  for _ = 1 to batches do
    when_queue (fun waiting -> waiting > 0) Queue.pop
    |> List.iter (fun order ->
           let label = String.concat " " (List.rev_map String.uppercase_ascii order) in
           Hashtbl.replace latest (int_of_string (List.hd order) mod 60_000) (label, order))
  done;
  Domain.join producer;
  print_int (Hashtbl.fold (fun _ it sum -> sum + Hashtbl.hash it) latest 0)
