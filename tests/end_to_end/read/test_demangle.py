"""`gcsim demangle`."""

import random
import re

from support import case, gcsim, paths, process

# What comes between modules, and before the hex digits of an escaped byte.
SCHEMES = (("__", "$"), (".", "$"), ("$", "$$"))


def mangled(path, separator, escape):
    return "caml" + separator.join(
        re.sub(r"\W", lambda found: f"{escape}{ord(found[0]):02x}", name) for name in path)


class Demangle(case.Case):
    def test_every_scheme(self):
        names = {
            "camlPervasives__$5e_136": "Pervasives.( ^ )",
            "camlStdlib__Map__add_200": "Stdlib.Map.add",
            "camlStdlib__Map.add_436": "Stdlib.Map.add",
            "camlStdlib__Map$add_436": "Stdlib.Map.add",
            "camlStdlib$$$5e_139": "Stdlib.( ^ )",
            "_camlList__map_86": "List.map",
            "Stdlib.Map.add_436": "Stdlib.Map.add",
            "Stream__peek_154": "Stream.peek",
            "camlMain__go$27_12": "Main.go'",
            "camlMain__entry": "Main.entry",
            "caml_modify": "caml_modify",
            "EXIT_1": "EXIT_1",
        }
        self.assertEqual(gcsim.run("demangle", *names).checked().stdout.decode().splitlines(),
                         list(names.values()))

    def test_the_filter_leaves_other_bytes_alone(self):
        run = process.run([paths.GCSIM, "demangle"], stdin=b"\xff <camlA__f_1+0x1f>\r\ncamlA.g_2.")
        self.assertEqual(run.stdout, b"\xff <A.f+0x1f>\r\nA.g.")

    def test_random_names_come_back_in_every_scheme(self):
        rng = random.Random(6)
        symbols, expected = [], []
        for _ in range(500):
            modules = rng.choices(["Stdlib", "Ab", "Face", "Lex_2"], k=rng.randint(1, 3))
            is_operator = rng.random() < 0.5
            value = ("".join(rng.choices("$&*+-/<=>@^|", k=rng.randint(1, 3))) if is_operator else
                     rng.choice(["add", "face", "f'", "be_1", "to__string", "code"]))
            stamp = rng.randrange(1, 9999)
            symbols.append(f"{mangled([*modules, value], *rng.choice(SCHEMES))}_{stamp}")
            expected.append(".".join([*modules, f"( {value} )" if is_operator else value]))
        found = gcsim.run("demangle", *symbols).checked().stdout.decode().splitlines()
        self.assertEqual(dict(zip(symbols, found)), dict(zip(symbols, expected)))

    def test_the_compilers_own_symbols(self):
        (self.scratch / "shapes.ml").write_text("let ( +| ) a b = a + b\nlet area' r = r * r\n")
        process.run(["ocamlopt.opt", "-c", "shapes.ml"], self.scratch).checked()
        symbols = process.run(["nm", "shapes.o"], self.scratch).checked().stdout
        text = process.run([paths.GCSIM, "demangle"], stdin=symbols).checked().stdout.decode()
        for name in ("Shapes.( +| )", "Shapes.area'", "Shapes.entry"):
            self.assertIn(f" T {name}\n", text)
