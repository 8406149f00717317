val phase : string -> (unit -> 'a) -> 'a
(** [phase name f] runs [f ()]. Under [gcsim measure] or [gcsim record], what that costs is shown in
    a row called [name], apart from the phases nested in it. An exception ends the phase and is
    raised again. *)
