(* log_analyser.ml after its fix: `remember` counts events, and keeps none. *)
type ev = { user : string; path : string; ms : float; tags : string list }
let gen i = Printf.sprintf "u%d /p/%d %d a,b,c" (i * 7919 mod 5000) (i mod 300) (i mod 977)
let parse l = match String.split_on_char ' ' l with
  | [u;p;m;t] -> { user=u; path=p; ms=float_of_string m; tags=String.split_on_char ',' t } | _ -> assert false
module M = Map.Make(String)
let history : (string, int) Hashtbl.t = Hashtbl.create 16
let remember e = Hashtbl.replace history e.user (1 + (try Hashtbl.find history e.user with Not_found -> 0))
let totals = ref M.empty
let total e = totals := M.update e.path (function None -> Some e.ms | Some x -> Some (x +. e.ms)) !totals
let checksum e = List.init 30 (fun i -> i + String.length e.user) |> List.map succ |> List.fold_left (+) 0
let () =
  let c = ref 0 in
  for i = 1 to 500_000 do let e = parse (gen i) in remember e; total e; c := !c + checksum e done;
  Printf.printf "%d %d %d\n" !c (Hashtbl.length history) (M.cardinal !totals)
