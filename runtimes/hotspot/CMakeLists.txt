gcsim_embed(gcsim_runtimes Kernels.java java_kernels)

# Any JDK's headers will do: the agent links nothing of it.
file(GLOB jdks /usr/lib/jvm/*)
find_path(GCSIM_JDK_INCLUDE jvmti.h HINTS ENV JAVA_HOME PATHS ${jdks} PATH_SUFFIXES include)
if(NOT GCSIM_JDK_INCLUDE)
  message(STATUS "No JDK found: gcsim will not record or measure Java programs")
elseif(GCSIM_REDIRECT)
  gcsim_guest(hotspot ../shared/machine_limits.cpp)
  target_include_directories(gcsim-hotspot SYSTEM PRIVATE
    ${GCSIM_JDK_INCLUDE} ${GCSIM_JDK_INCLUDE}/linux)
endif()
