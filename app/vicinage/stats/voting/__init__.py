"""Vote by group and district, after Kuriwaki, Ansolabehere, Dagonel and Yamauchi (2024)."""
