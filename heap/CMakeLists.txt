gcsim_layer(heap gcsim_traces Boost::headers)

file(GLOB plans CONFIGURE_DEPENDS plans/*.cpp)
target_sources(gcsim_heap PRIVATE ${plans})
