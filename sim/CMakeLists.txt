gcsim_layer(sim gcsim_heap)
