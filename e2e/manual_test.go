package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	markdownLink = regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)\s]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\d _-]`)
)

func anchorsIn(text []byte) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(string(text), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return anchors
}

func filesMatching(t *testing.T, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		found, err := filepath.Glob(pattern)
		check(t, err)
		paths = append(paths, found...)
	}
	return paths
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	linkedFrom := map[string][]string{}
	for _, page := range filesMatching(t, "../*.md", "../docs/*.md", "../docs/*/*.md") {
		text, err := os.ReadFile(page)
		check(t, err)
		for _, link := range markdownLink.FindAllStringSubmatch(string(text), -1) {
			path := page
			if link[1] != "" {
				path = filepath.Join(filepath.Dir(page), link[1])
			}
			linkedFrom[path] = append(linkedFrom[path], filepath.Base(page))
			if target, err := os.ReadFile(path); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(anchorsIn(target), link[2]) {
				t.Errorf("%s: %s has no heading %s", page, path, link[2])
			}
		}
	}
	for _, page := range filesMatching(t, "../docs/*.md", "../docs/*/*.md") {
		if !slices.Contains(linkedFrom[page], "README.md") {
			t.Errorf("the README does not list %s", page)
		}
	}
	for _, picture := range filesMatching(t, "../docs/images/*") {
		if len(linkedFrom[picture]) == 0 {
			t.Errorf("no page shows %s", picture)
		}
	}
}
