package heiffile

import "slices"

// item is an image, a tile of one, or a piece of metadata.
type item struct {
	id         uint64
	kind       string
	properties []property
	// extents are the parts of its data. cutShort says that some lie past the end of the file.
	extents  [][]byte
	cutShort bool
	// links holds the items that it refers to, by the type of reference.
	links map[string][]*item
}

type property struct {
	kind string
	body []byte
}

// property returns the body of the item's first property of a kind, or nil.
func (it *item) property(kind string) []byte {
	for _, p := range it.properties {
		if p.kind == kind {
			return p.body
		}
	}
	return nil
}

// items are a file's, by id and in order.
type items struct {
	byID map[uint64]*item
	all  []*item
}

func readItems(data, meta []byte) items {
	list := items{byID: map[uint64]*item{}}
	r, version, _ := full(child(meta, "iinf"))
	r.bytes(idSize(version, 1)) // their count
	for kind, body := range boxes(r.rest) {
		entry, version, _ := full(body)
		if kind != "infe" || version < 2 {
			continue
		}
		it := &item{id: entry.number(idSize(version, 3)), links: map[string][]*item{}}
		entry.bytes(2) // its protection
		it.kind = string(entry.bytes(4))
		list.byID[it.id] = it
		list.all = append(list.all, it)
	}
	list.readProperties(child(meta, "iprp"))
	list.readLinks(child(meta, "iref"))
	list.readLocations(child(meta, "iloc"), data, child(meta, "idat"))
	return list
}

// get returns a spare item for an unknown id, so that what is said of it goes nowhere.
func (list items) get(id uint64) *item {
	if it, ok := list.byID[id]; ok {
		return it
	}
	return &item{links: map[string][]*item{}}
}

func (list items) readProperties(container []byte) {
	var properties []property
	for kind, body := range boxes(child(container, "ipco")) {
		properties = append(properties, property{kind, body})
	}
	r, version, flags := full(child(container, "ipma"))
	size := 1 + int(flags[2]&1)
	for count := r.number(4); count > 0 && !r.short; count-- {
		it := list.get(r.number(idSize(version, 1)))
		for range r.number(1) {
			// The highest bit marks a property as essential, and they count from 1.
			if n := int(r.number(size) &^ (1 << (8*size - 1))); n >= 1 && n <= len(properties) {
				it.properties = append(it.properties, properties[n-1])
			}
		}
	}
}

func (list items) readLinks(container []byte) {
	outer, version, _ := full(container)
	for kind, body := range boxes(outer.rest) {
		r := reader{rest: body}
		from := list.get(r.number(idSize(version, 1)))
		for count := r.number(2); count > 0 && !r.short; count-- {
			from.links[kind] = append(from.links[kind], list.get(r.number(idSize(version, 1))))
		}
	}
}

func (list items) readLocations(locations, file, inline []byte) {
	r, version, _ := full(locations)
	sizes := r.number(2)
	offsetSize, lengthSize, baseSize, indexSize := int(sizes>>12), int(sizes>>8&15), int(sizes>>4&15), int(sizes&15)
	if version == 0 {
		indexSize = 0
	}
	for count := r.number(idSize(version, 2)); count > 0 && !r.short; count-- {
		it, source := list.get(r.number(idSize(version, 2))), file
		if version > 0 && r.number(2)&15 == 1 {
			source = inline
		}
		r.bytes(2) // the file that holds it, always this one
		base := r.number(baseSize)
		for extents := r.number(2); extents > 0 && !r.short && lengthSize > 0; extents-- {
			r.bytes(indexSize)
			start, length := base+r.number(offsetSize), r.number(lengthSize)
			if start > uint64(len(source)) || length > uint64(len(source))-start {
				it.cutShort = true
			} else {
				it.extents = append(it.extents, source[start:start+length])
			}
		}
	}
}

// linkedTo returns the items that refer to the target in this way.
func (list items) linkedTo(target *item, reference string) (found []*item) {
	for _, it := range list.all {
		if slices.Contains(it.links[reference], target) {
			found = append(found, it)
		}
	}
	return found
}
