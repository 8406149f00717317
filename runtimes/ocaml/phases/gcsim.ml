(* Not [@@noalloc]: only an ordinary call tells the runtime how much has been allocated. *)
external begin_phase : string -> unit = "gcsim_ocaml_phase_begin"
external end_phase : unit -> unit = "gcsim_ocaml_phase_end"

let phase name f =
  begin_phase name;
  Fun.protect ~finally:end_phase f
