package features

// OriginOf says what made a table's rows. That is unknown for a NumPy file.
func OriginOf(table Table) (origin Origin, known bool) {
	switch t := table.(type) {
	case *Cache:
		return t.Origin(), true
	case shards:
		if len(t.pieces) > 0 {
			return t.pieces[0].Origin(), true
		}
	}
	return Origin{}, false
}
