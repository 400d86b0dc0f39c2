// Package unionfind joins numbers into sets, in four bytes a number.
package unionfind

// Sets divides the numbers from 0 up to its length.
type Sets []int32

// New puts each of n numbers in a set of its own.
func New(n int) Sets {
	s := make(Sets, n)
	for i := range s {
		s[i] = int32(i)
	}
	return s
}

// First returns the lowest number in i's set.
func (s Sets) First(i int) int {
	for int(s[i]) != i {
		s[i] = s[s[i]]
		i = int(s[i])
	}
	return i
}

// Join makes one set of those of i and j, and reports whether they were two.
func (s Sets) Join(i, j int) bool {
	i = s.First(i)
	j = s.First(j)
	s[max(i, j)] = int32(min(i, j))
	return i != j
}
