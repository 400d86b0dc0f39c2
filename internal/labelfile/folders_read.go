package labelfile

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

const defaultClassesName = "label"

var (
	splitFolder = regexp.MustCompile(`(?i)^(seg_)?(train|training|val|valid|validation|test|testing|pred)([_ -]?(set|images|data)|\d{4})?$`)
	// A wrapping folder may have the classes below it; those below a camera's or DeepLabCut's folders are not classes.
	wrappingFolder = regexp.MustCompile(`(?i)^(images?|imgs?|jpegimages|photos|pictures|frames|data|dataset|media|raw)$`)
	// These are no class even beside folders that are.
	otherFolder = regexp.MustCompile(`(?i)^(images|jpegimages|masks|annotations|labels|thumbnails|thumbs|dcim|labeled-data|\d{3}[a-z_]{5}|no[_ -]label|_?unlabell?ed|unsorted)$`)
)

// readFolders takes the names of folders for the classes of the images in them.
func readFolders(b *builder, set dataset) error {
	b.Format = formatFolders
	b.Unit = "image"
	b.exactCase = true
	d, err := b.only(question.Classes, defaultClassesName, namedByFolders(set.images), func(d *draft) bool { return d.Kind == question.Classes })
	if err != nil {
		return err
	}
	byModel, err := sortedByModel(set)
	if err != nil {
		return err
	}
	isClass := func(folder string) bool { return set.exported || d.ClassByName(folder) != 0 }
	depth := classDepth(set.images, isClass)
	unsorted := 0
	var notClasses []string
	for i, p := range set.images {
		parts := strings.SplitN(p, "/", depth+2)
		if len(parts) < depth+2 {
			unsorted++
			continue
		}
		folder := parts[depth]
		row := Row{Line: i + 1, Path: p, aliases: []string{strings.Join(parts[depth:], "/"), parts[depth+1]}}
		for _, above := range parts[:depth] {
			b.HasSplit = b.HasSplit || splitFolder.MatchString(above)
			row.Test = row.Test || isTestFolder(above)
		}
		switch {
		case otherFolder.MatchString(folder) && !isClass(folder):
			if unsorted++; !slices.Contains(notClasses, folder) {
				notClasses = append(notClasses, folder)
			}
		case byModel[foldPath(p)]:
			b.modelAnswers++
		case strings.EqualFold(folder, question.UnnameableName):
			row.Unnameable = true
		default:
			answer, err := d.class(className(folder))
			if err != nil {
				return invalid("folder %q: %v", folder, err)
			}
			row.Answers = question.Answers{answer}
		}
		if err := b.add(row); err != nil {
			return err
		}
	}
	switch files := set.labelFiles; {
	case unsorted == len(set.images) && len(files()) > 0:
		return invalid("no sub-folders are named for classes; if the labels are in a file such as %s, import that", files()[0])
	case unsorted == len(set.images):
		return invalid("there are no images in sub-folders whose names could be classes")
	case len(notClasses) > 0:
		b.notef("Folders that are not taken for classes: %s.", phrase.List(notClasses))
	}
	if unsorted > 0 {
		b.notef("Left out for lying in no class folder: %s.", phrase.Count(unsorted, "image"))
	}
	return nil
}

// namedByFolders returns a test of whether most images lie in a folder that is named for one of a question's classes.
func namedByFolders(images []string) func(*draft) bool {
	counts := map[string]int{}
	for _, image := range images {
		counts[path.Dir(image)]++
	}
	return func(d *draft) bool {
		named := 0
		for folder, count := range counts {
			if slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return d.ClassByName(className(name)) != 0 }) {
				named += count
			}
		}
		return 2*named > len(images)
	}
}

func isTestFolder(name string) bool {
	return splitFolder.MatchString(name) && strings.Contains(strings.ToLower(name), splitTest)
}

// classDepth counts the levels above the classes, at which every folder is a split or only wraps others.
// A folder named train beside one named bus is a class.
func classDepth(paths []string, isClass func(folder string) bool) int {
	for depth := 0; ; depth++ {
		folders := map[string]bool{}
		for _, p := range paths {
			if parts := strings.SplitN(p, "/", depth+2); len(parts) == depth+2 {
				folders[parts[depth]] = true
			}
		}
		above := false
		for folder := range folders {
			passes := splitFolder.MatchString(folder) || wrappingFolder.MatchString(folder)
			if isClass(folder) || (!passes && !otherFolder.MatchString(folder)) {
				return depth
			}
			above = above || passes
		}
		if !above {
			return depth
		}
	}
}

// sortedByModel returns the paths that an export's manifest gives as predictions.
// An image that someone has since moved to another folder is not among them: that is a person's answer.
func sortedByModel(set dataset) (map[string]bool, error) {
	paths := map[string]bool{}
	if !set.has(manifestName) {
		return paths, nil
	}
	t, err := set.table(manifestName)
	if err != nil {
		return nil, err
	}
	// A table of that name without a header is somebody else's.
	if h, rows, err := findHeader(t); err == nil {
		get := h.getter()
		for _, row := range rows {
			if strings.EqualFold(get(row, columnSource), sourceModel) {
				paths[foldPath(cleanPath(get(row, columnPath)))] = true
			}
		}
	}
	return paths, nil
}

// className undoes folderName.
func className(folder string) string {
	if !strings.Contains(folder, "%") {
		return folder
	}
	return escapedByte.ReplaceAllStringFunc(folder, func(escape string) string {
		value, _ := strconv.ParseUint(escape[1:], 16, 8) // the pattern admits only hexadecimal digits
		return string([]byte{byte(value)})
	})
}
