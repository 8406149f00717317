(* A shop on Cohttp that keeps the baskets of its last 20,000 visitors. It never exits. *)

open Lwt.Infix

let baskets = Hashtbl.create 1024
let visitors = ref 0

let visit _connection _request _body =
  incr visitors;
  let basket = List.init 12 (fun i -> Printf.sprintf "<li>item %d, %05d</li>" i (i * !visitors)) in
  Hashtbl.replace baskets !visitors basket;
  Hashtbl.remove baskets (!visitors - 20_000);
  Cohttp_lwt_unix.Server.respond_string ~status:`OK ~body:(String.concat "\n" basket) ()

let () =
  Sys.set_signal Sys.sigpipe Sys.Signal_ignore;
  let socket = Lwt_unix.socket Unix.PF_INET Unix.SOCK_STREAM 0 in
  Lwt_unix.setsockopt socket Unix.SO_REUSEADDR true;
  Lwt_main.run
    ( Lwt_unix.bind socket (Unix.ADDR_INET (Unix.inet_addr_loopback, int_of_string Sys.argv.(1)))
    >>= fun () ->
      Lwt_unix.listen socket 128;
      Cohttp_lwt_unix.Server.create ~on_exn:ignore ~mode:(`TCP (`Socket socket))
        (Cohttp_lwt_unix.Server.make ~callback:visit ()) )
