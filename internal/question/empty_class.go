package question

import (
	"slices"
	"strings"
)

// NamesForEmpty are what people call a frame with nothing in it, in lower case.
var NamesForEmpty = []string{
	"empty", "blank", "nothing", "none", "background", "no animal", "no animals", "false trigger", "misfire", "ghost",
	"leer", "vide", "vacío", "vacio", "vazio", "vuoto", "leeg",
}

// MeansEmpty says whether a class's name is one that people give to a frame with nothing in it.
func MeansEmpty(name string) bool {
	return slices.Contains(NamesForEmpty, strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(name)))
}
