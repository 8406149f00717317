gcsim_layer(sim gcsim_heap)
gcsim_embed(gcsim_sim default_profile.json default_profile_json)
