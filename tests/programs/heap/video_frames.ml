(* Frames of video in Bigarrays. With "planes" each frame is three arrays, and a few are buffered. *)
open Bigarray

let plane size shade =
  let it = Array1.create int8_unsigned c_layout size in
  Array1.fill it shade;
  it

let () =
  let planes = Array.length Sys.argv > 1 in
  let buffered = Queue.create () and sum = ref 0 in
  for i = 1 to 3000 do
    let sizes = if planes then [ 76_800; 19_200; 19_200 ] else [ 307_200 ] in
    Queue.push (List.map (fun size -> plane size (i land 255)) sizes) buffered;
    if Queue.length buffered > (if planes then 25 else 1) then
      List.iter (fun it -> sum := !sum + it.{7}) (Queue.pop buffered);
    ignore (Sys.opaque_identity (List.init 200 Fun.id))
  done;
  print_int !sum
