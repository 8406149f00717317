(* Loads the plugin named on the command line, whose globals become roots midway. *)

let churn () =
  let kept = Array.make 10_000 [] in
  for i = 1 to 300_000 do
    kept.(i mod 10_000) <- [ i; i ]
  done

let () =
  churn ();
  Dynlink.loadfile Sys.argv.(1);
  churn ()
