// Command gen writes the assembly of package simd.
//
// Each x86 kernel is written once, against an [isa], and emitted for every vector width. A file adds
// its kernels by calling [register] from an init function. The arm64 kernels are in neon*.go.
package main

import (
	"log"

	"github.com/mmcloughlin/avo/build"
)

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
	if err := writeNEON(); err != nil {
		log.Fatal(err)
	}
}
