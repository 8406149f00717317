(* Its children allocate far more than it does, so a trace that mixes them in is easy to tell. *)

let churn name count =
  let kept = Array.make 10_000 [] in
  for i = 1 to count do
    kept.(i mod 10_000) <- [ i; i ]
  done;
  Printf.printf "%s %d\n%!" name (List.hd kept.(1))

let await pid = assert (snd (Unix.waitpid [] pid) = Unix.WEXITED 0)

let () =
  if Array.length Sys.argv > 1 then churn "spawned" 1_000_000
  else begin
    churn "before" 200_000;
    (match Unix.fork () with
    | 0 ->
        churn "forked" 1_000_000;
        exit 0
    | pid -> await pid);
    let self = Sys.executable_name in
    await (Unix.create_process self [| self; "child" |] Unix.stdin Unix.stdout Unix.stderr);
    churn "after" 200_000
  end
