(* Three rounds of three domains. Each uses effects, weak pointers, finalisers, Marshal, lazy values,
   large arrays and the Gc module, beside the others. *)

open Effect.Deep

type _ Effect.t += Pause : unit Effect.t

let interleave tasks =
  let ready : (unit -> unit) Queue.t = Queue.create () in
  let effc (type a) (it : a Effect.t) =
    match it with
    | Pause ->
      Some (fun (rest : (a, unit) continuation) -> Queue.push (fun () -> continue rest ()) ready)
    | _ -> None
  in
  List.iter (fun task -> try_with task () { effc }) tasks;
  while not (Queue.is_empty ready) do
    Queue.pop ready ()
  done

let shared = Array.make 1000 []

(* OCaml 5.4 crashes in one plain run of twenty if these arrays outlive the domains that made them.
   There the main domain makes them. *)
let weak_array () =
  if Sys.ocaml_release.minor = 4 then Lazy.from_val (Weak.create 100) else lazy (Weak.create 100)

let work seed weak () =
  if seed mod 3 = 1 then Gc.set { (Gc.get ()) with minor_heap_size = 100_000 * seed };
  let weak = Lazy.force weak and sum = ref 0 in
  let task step () =
    for i = 1 to 3000 do
      let own = List.init 20 (fun k -> string_of_int (k + i)) in
      let later = lazy (List.length own) in
      Weak.set weak (i mod 100) (Some own);
      shared.(i * step mod 1000) <- own;
      if i mod 50 = 0 then Gc.finalise ignore own;
      if i mod 100 = 0 then Effect.perform Pause;
      if i mod 300 = 0 then (
        let large = Array.make 900 own in
        assert (Marshal.from_string (Marshal.to_string large []) 0 = large));
      if i = 1000 && step = 1 then if seed mod 3 = 0 then Gc.compact () else Gc.major ();
      sum := !sum + Lazy.force later + Hashtbl.hash own
    done
  in
  interleave [ task 1; task 7 ];
  !sum

let () =
  for round = 0 to 2 do
    List.init 3 (fun i -> Domain.spawn (work ((3 * round) + i + 1) (weak_array ())))
    |> List.iter (fun it -> print_int (Domain.join it))
  done
