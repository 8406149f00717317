(* The program must see its own settings, never the recorder's tiny minor heap. *)

let kept = Array.make 20_000 []

let phase change =
  Gc.set (change (Gc.get ()));
  let now = Gc.get () in
  Printf.printf "s=%d o=%d a=%d i=%d\n" now.minor_heap_size now.space_overhead
    now.allocation_policy now.major_heap_increment;
  for i = 1 to 250_000 do
    kept.(i mod 20_000) <- [ i; i ]
  done

let () =
  phase Fun.id;
  phase (fun gc -> { gc with minor_heap_size = 32_768; space_overhead = 60 });
  phase (fun gc -> { gc with allocation_policy = 0 });
  phase (fun gc -> { gc with minor_heap_size = 131_072; major_heap_increment = 30 });
  phase (fun gc -> { gc with allocation_policy = 2 })
