let () =
  Array.to_list (Unix.environment ()) |> List.sort compare |> List.iter print_endline
