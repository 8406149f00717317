gcsim_layer(heap gcsim_traces Boost::headers)
