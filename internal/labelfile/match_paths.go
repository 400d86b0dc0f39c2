package labelfile

// MatchPaths finds files, among the paths of the image folder at location, as the rows of a label file find theirs.
// It returns for each name an index into paths, or -1 for those that it lists as unmatched.
func MatchPaths(location string, names, paths []string) (indices []int, unmatched []Unmatched) {
	f := &File{Rows: make([]Row, len(names))}
	for i, name := range names {
		f.Rows[i] = Row{Line: i + 1, Path: name}
	}
	indices = f.match(location, paths)
	return indices, f.Unfound
}
