package db

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

// survivesCopy fills every field at random, so that it fails for one that the codec lacks.
func survivesCopy[T comparable](t *testing.T, code func(*rowCodec, *T), unstored func(*T)) {
	random := rand.New(rand.NewSource(1))
	for range 50 {
		value, _ := quick.Value(reflect.TypeFor[T](), random)
		row := value.Interface().(T)
		unstored(&row)
		c := &rowCodec{}
		code(c, &row)
		c.reading = true
		var read T
		if code(c, &read); read != row || len(c.data) > 0 {
			t.Fatalf("wrote %+v and read %+v", row, read)
		}
	}
}

func TestTheCopyHoldsEveryField(t *testing.T) {
	survivesCopy(t, (*rowCodec).image, func(r *ImageRow) { r.Redrawn = false })
	survivesCopy(t, (*rowCodec).part, func(*PartRow) {})
	survivesCopy(t, (*rowCodec).file, func(*FileRow) {})
}
