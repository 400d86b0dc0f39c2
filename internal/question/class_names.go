package question

import (
	"fmt"
	"hash/crc32"
	"slices"
)

// ReusedName is a name that one class has had, and that now leads to another.
type ReusedName struct {
	Name     string
	Was, Now ClassID
}

// ReusedNames lists the names that have passed from one class to another. Both classes are live.
func (q *Question) ReusedNames() (reused []ReusedName) {
	for _, class := range q.Classes {
		names := class.FormerNames
		if class.MergedInto != 0 {
			names = append(slices.Clip(names), class.Name)
		}
		for _, name := range names {
			if was, now := q.Resolve(class.ID), q.ClassByName(name); was != now {
				reused = append(reused, ReusedName{Name: name, Was: was, Now: now})
			}
		}
	}
	return reused
}

// NamesCheck is a digest of what the reused names mean today, or empty if there are none.
// A file that bears today's was written with today's meanings.
func (qs Questions) NamesCheck() string {
	var meanings []byte
	for i := range qs {
		for _, reused := range qs[i].ReusedNames() {
			meanings = fmt.Appendf(meanings, "%d %q %d\n", qs[i].ID, reused.Name, reused.Now)
		}
	}
	if meanings == nil {
		return ""
	}
	return fmt.Sprintf("k%08x", crc32.ChecksumIEEE(meanings))
}

// WasNamed reports whether a live class, or one that was merged into it, has had exactly this name.
func (q *Question) WasNamed(id ClassID, name string) bool {
	return slices.ContainsFunc(q.Classes, func(class Class) bool {
		return q.Resolve(class.ID) == id && (class.Name == name || slices.Contains(class.FormerNames, name))
	})
}
