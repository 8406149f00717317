/* Marks phases of a program for gcsim. Outside gcsim the calls do nothing, and need no library.
   Phases nest, and those of one name add up. Call them while holding OCaml's runtime lock, from
   code compiled as position-independent, which is the default. */
#ifndef GCSIM_PHASE_H
#define GCSIM_PHASE_H

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __ELF__
/* The library that gcsim preloads defines this. */
extern void gcsim_mark_phase(const char* name) __attribute__((weak));
#else
static void (*const gcsim_mark_phase)(const char* name) = 0;
#endif

static inline void gcsim_phase_begin(const char* name) {
  if (gcsim_mark_phase) gcsim_mark_phase(name ? name : "");
}

/* Ends the innermost phase. */
static inline void gcsim_phase_end(void) {
  if (gcsim_mark_phase) gcsim_mark_phase(0);
}

#ifdef __cplusplus
}
#endif

#endif
