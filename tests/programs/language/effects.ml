(* Green threads whose only references to their data are on suspended stacks. Yield passes through
   an inner handler that does not know it, and some threads are dropped without being resumed. *)

open Effect
open Effect.Deep

type _ Effect.t += Yield : unit Effect.t | Ask : int Effect.t | Quit : unit Effect.t

let ready = Queue.create ()
let total = ref 0

let rec descend depth =
  let mine = List.init 10 (fun i -> (i, depth)) in
  if depth > 0 then descend (depth - 1);
  perform Yield;
  total := !total + List.length mine + perform Ask

let answering (number : int) body =
  try_with body ()
    {
      effc =
        (fun (type a) (request : a Effect.t) ->
          ignore (Sys.opaque_identity (Array.make 20 number));
          match request with Ask -> Some (fun (k : (a, _) continuation) -> continue k number) | _ -> None);
    }

let rec start number =
  try_with
    (fun () ->
      answering number (fun () ->
          descend (number mod 12);
          if number < 40_000 then Queue.push (fun () -> start (number + 2_000)) ready;
          if number mod 50 = 0 then perform Quit))
    ()
    {
      effc =
        (fun (type a) (request : a Effect.t) ->
          match request with
          | Yield -> Some (fun (k : (a, _) continuation) -> Queue.push (fun () -> continue k ()) ready)
          | Quit -> Some ignore
          | _ -> None);
    }

let () =
  for number = 1 to 2_000 do
    start number
  done;
  while not (Queue.is_empty ready) do
    Queue.pop ready ()
  done;
  Printf.printf "%d\n" !total
