package labelfile

import (
	"slices"
	"testing"
)

func TestMatch(t *testing.T) {
	paths := []string{"001.jpg", "siteA/001.jpg", "siteA/002.jpg", "siteB/002.jpg", "siteB/é.JPG", "=x.jpg"}
	for name, c := range map[string]struct {
		names []string
		want  []int
	}{
		"backslashes":           {[]string{`siteA\001.jpg`, `.\siteB\002.jpg`}, []int{1, 3}},
		"absolute":              {[]string{`/data/siteA/001.jpg`, `D:\cam\siteB\002.jpg`, "/data/001.jpg"}, []int{1, 3, 0}},
		"bare names":            {[]string{"001.jpg", "002.jpg", "é.JPG"}, []int{0, -1, 4}},
		"case and composition":  {[]string{"SITEB/e\u0301.jpg"}, []int{4}},
		"no extension":          {[]string{"siteA/002"}, []int{2}},
		"guarded":               {[]string{"./=x.jpg"}, []int{5}},
		"gone":                  {[]string{"siteA/002.jpg", "siteC/002.jpg", "siteB/001.jpg"}, []int{2, -1, -1}},
		"gone, absolute":        {[]string{"/data/siteA/002.jpg", "/data/siteB/001.jpg"}, []int{2, -1}},
		"two lead to one":       {[]string{"x/001.jpg", "y/001.jpg"}, []int{-1, -1}},
		"relative and absolute": {[]string{"siteA/002.jpg", "/data/siteA/002.jpg"}, []int{2, 2}},
	} {
		var rows []Row
		for i, path := range c.names {
			rows = append(rows, Row{Line: i + 2, Path: path})
		}
		got, unmatched := Match(rows, paths)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
		if first := slices.Index(c.want, -1); first >= 0 && (len(unmatched) == 0 || unmatched[0].Line != first+2) {
			t.Errorf("%s: unmatched rows are %v", name, unmatched)
		}
	}
}
