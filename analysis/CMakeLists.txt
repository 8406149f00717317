gcsim_layer(analysis gcsim_sim gcsim_record Threads::Threads)
