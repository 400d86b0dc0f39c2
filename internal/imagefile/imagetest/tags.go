package imagetest

import (
	"encoding/binary"
	"maps"
	"slices"
)

// WithTags gives a JPEG file tags that hold bytes or text, in its first directory and in its Exif directory.
func WithTags(file []byte, first, photo map[uint16][]byte) []byte {
	const entrySize, undefined, long, photoTag = 12, 7, 4, 0x8769
	order := binary.LittleEndian
	photoAt := 8 + 2 + entrySize*(len(first)+1) + 4
	valuesAt := photoAt + 2 + entrySize*len(photo) + 4
	tiff := []byte("II*\x00\x08\x00\x00\x00")
	var values []byte
	add := func(tag, kind uint16, count int, value []byte) {
		if len(value) > 4 {
			offset := valuesAt + len(values)
			values = append(values, value...)
			value = order.AppendUint32(nil, uint32(offset))
		}
		tiff = order.AppendUint32(order.AppendUint16(order.AppendUint16(tiff, tag), kind), uint32(count))
		tiff = append(tiff, slices.Concat(value, make([]byte, 4))[:4]...)
	}
	addAll := func(tags map[uint16][]byte, count int) {
		tiff = order.AppendUint16(tiff, uint16(count))
		for _, tag := range slices.Sorted(maps.Keys(tags)) {
			add(tag, undefined, len(tags[tag]), tags[tag])
		}
	}
	addAll(first, len(first)+1)
	add(photoTag, long, 1, order.AppendUint32(nil, uint32(photoAt)))
	tiff = order.AppendUint32(tiff, 0)
	addAll(photo, len(photo))
	tiff = order.AppendUint32(tiff, 0)
	return WithSegment(file, 0xe1, slices.Concat([]byte("Exif\x00\x00"), tiff, values))
}
