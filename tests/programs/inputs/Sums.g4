grammar Sums;
sum : sum ('*' | '/') sum | sum ('+' | '-') sum | '(' sum ')' | NUMBER | NAME ;
NUMBER : [0-9]+ ;
NAME : [\p{Letter}]+ ;
SPACE : [ \n]+ -> skip ;
