@@
expression E;
identifier f;
statement S;
@@

  E = f(...);
  ... when != E
  if (
- E == NULL
+ !E
  ) S
