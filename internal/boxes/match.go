package boxes

import (
	"labeler/internal/labelfile"
	"labeler/internal/phrase"
)

// Match returns the list's files by their paths in the image folder at location, and a note on those that
// are not there. It fails if none is. Entries that lead to one path are joined.
func (l *List) Match(location string, paths []string) (files map[string]*File, notes phrase.Notes, err error) {
	names := make([]string, len(l.Files))
	for i, file := range l.Files {
		names[i] = file.Path
	}
	indices, unmatched := labelfile.MatchPaths(location, names, paths)
	if len(unmatched) == len(names) {
		return nil, nil, invalid("no file that it names is in %s; for %.200q: %s", location, unmatched[0].Path, unmatched[0].Reason)
	}
	if len(unmatched) > 0 {
		notes.Addf("The boxes of %s are left out, such as %.200q: %s.", phrase.Count(len(unmatched), "file"), unmatched[0].Path, unmatched[0].Reason)
	}
	files = make(map[string]*File, len(names))
	for i, index := range indices {
		if index < 0 {
			continue
		}
		file := l.Files[i]
		if earlier := files[paths[index]]; earlier != nil && earlier.Failure == "" {
			earlier.Boxes = append(earlier.Boxes, file.Boxes...)
		} else {
			files[paths[index]] = &file
		}
	}
	if unlisted := len(paths) - len(files); unlisted > 0 {
		notes.Addf("The list says nothing of %s in the folder.", phrase.Count(unlisted, "file"))
	}
	return files, notes, nil
}
