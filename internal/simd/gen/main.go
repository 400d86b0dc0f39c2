// Command gen writes the assembly of package simd.
//
// Each kernel is written once, against an [isa], and emitted for every vector width. A file adds
// its kernels by calling [register] from a package-level variable or an init function.
package main

import "github.com/mmcloughlin/avo/build"

var emitters []func(*isa)

// register adds functions that each emit one kernel for the instruction set they are given.
func register(emit ...func(*isa)) { emitters = append(emitters, emit...) }

func main() {
	for _, set := range []isa{{name: "AVX2", lanes: 8, registers: 16}, {name: "AVX512", lanes: 16, registers: 32}} {
		for _, emit := range emitters {
			emit(&set)
		}
	}
	build.Generate()
}
