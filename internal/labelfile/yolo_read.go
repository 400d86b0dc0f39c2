package labelfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"labeler/internal/phrase"
	"labeler/internal/question"
)

const yoloLabels = "labels"

// yoloSet is what a data set's YAML file, or its list of classes, says.
type yoloSet struct {
	// Shape is the number of points, and of numbers for each.
	Shape      []int
	Names      map[int]string
	PointNames map[string][]string // by the number or the name of a class

	configured bool
}

// findYOLOConfig returns the YAML file at the top of a data set that names YOLO's classes, if there is one.
func findYOLOConfig(set dataset) (name string, text []byte) {
	names, _ := fs.Glob(set, "*.y*ml") // the pattern is sound
	for _, name := range names {
		if text, err := set.text(name); err == nil && yoloConfig.Match(text) {
			return name, text
		}
	}
	return "", nil
}

// isYOLO looks for text files of numbers in the places where YOLO's layouts have them.
func isYOLO(set dataset) bool {
	for _, pattern := range []string{"labels/*.txt", "labels/*/*.txt", "*/labels/*.txt", "*.txt", "*/*.txt"} {
		names, _ := fs.Glob(set, pattern) // the patterns are sound
		for _, name := range names[:min(len(names), maxTitleRows)] {
			if text, err := set.text(name); err == nil && yoloLine.Match(text) {
				return true
			}
		}
	}
	name, _ := findYOLOConfig(set)
	return name != "" && set.has(yoloLabels)
}

func readYOLOConfig(set dataset) (*yoloSet, error) {
	config := &yoloSet{Names: map[int]string{}}
	var listed []string
	if name, text := findYOLOConfig(set); name != "" {
		var read struct {
			Shape      []int               `yaml:"kpt_shape"`
			Names      yaml.Node           `yaml:"names"`
			PointNames map[string][]string `yaml:"kpt_names"`
		}
		err := yaml.Unmarshal(text, &read)
		if err == nil && read.Names.Kind != 0 {
			err = read.Names.Decode(pick[any](read.Names.Kind == yaml.SequenceNode, &listed, &config.Names))
		}
		if shape := read.Shape; err == nil && shape != nil && (len(shape) != 2 || shape[0] < 1 || shape[0] > question.MaxPoints || shape[1] < 2 || shape[1] > 3) {
			err = errors.New("kpt_shape must be the number of points, and 2 or 3")
		}
		if err != nil {
			return nil, invalid("%s of this YOLO set: %v", name, err)
		}
		config.Shape = read.Shape
		config.PointNames = read.PointNames
		config.configured = true
	}
	for _, pattern := range []string{"classes.txt", "*.names", "*/classes.txt", "labels/*/classes.txt"} {
		if names, _ := fs.Glob(set, pattern); len(names) > 0 && len(listed)+len(config.Names) == 0 {
			text, err := set.text(names[0])
			if err != nil {
				return nil, err
			}
			listed = strings.Split(strings.TrimSpace(string(text)), "\n")
		}
	}
	for i, name := range listed {
		config.Names[i] = strings.TrimSpace(name)
	}
	return config, nil
}

// readYOLO reads a text file an image, with a line an object: its class, its box and any points, in fractions of the image.
func readYOLO(b *builder, set dataset) error {
	config, err := readYOLOConfig(set)
	if err != nil {
		return err
	}
	b.Unit = "file"
	b.units = cmp.Or(b.units, Fractions)
	s := newSheet(formatYOLOPose)
	s.objects = true
	files := 0
	empty := 0
	err = fs.WalkDir(set, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path.Ext(name) != ".txt" || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		text, err := set.text(name)
		isBlank := len(bytes.TrimSpace(text)) == 0
		if isListing := !isBlank && !startsWithNumbers.Match(text); err != nil || isListing {
			return err
		}
		if files++; isBlank {
			empty++
		}
		for line := range strings.Lines(string(text)) {
			if err := config.addObject(b, s, files, name, strings.Fields(line)); err != nil {
				return invalid("%s of this YOLO set: %v", name, err)
			}
		}
		return s.err
	})
	if err != nil {
		return pick(question.CodeOf(err) != "", err, invalid("this YOLO set cannot be read: %v", err))
	}
	if config.Shape == nil {
		s.format = formatYOLO
	}
	if empty > 0 {
		b.notef("Left out, since their label files are empty: %s.", phrase.Count(empty, "image"))
	}
	return s.read(b)
}

var startsWithNumbers = regexp.MustCompile(`^\s*\d+(\.0)?[ \t]+-?[\d.]+[ \t]`)

func (y *yoloSet) addObject(b *builder, s *sheet, n int, file string, words []string) error {
	if len(words) == 0 {
		return nil
	}
	values := make([]float64, len(words))
	for i, word := range words {
		if values[i] = parseFinite(word); math.IsNaN(values[i]) || len(words) < 5 {
			return fmt.Errorf("%.80q is not a class and a box", strings.Join(words, " "))
		}
	}
	folders := strings.Split(strings.TrimSuffix(file, ".txt"), "/")
	last := len(folders) - 1
	if at := slices.Index(folders[:last], yoloLabels); at >= 0 {
		folders[at] = "images"
	}
	s.start(n, path.Join(folders...))
	s.set(columnSplit, pick(slices.ContainsFunc(folders[:last], isTestFolder), splitTest, ""))
	class, named := y.Names[int(values[0])]
	if !named && len(y.Names) > 0 {
		return fmt.Errorf("there is no class %s among its %d names", words[0], len(y.Names))
	}
	rest := values[5:]
	if !y.configured && y.Shape == nil && len(rest) > 1 {
		if y.Shape = shapeOfPoints(rest); y.Shape == nil {
			return errors.New("its numbers could be points or an outline; put its data.yaml beside the labels folder")
		}
	}
	if y.Shape == nil || len(y.Names) > 1 {
		s.setAs(string(question.Classes), b.mainQuestion(cocoClassesName), cmp.Or(class, words[0]))
	}
	expected := len(rest) / 2 * 2 // of an outline, or none
	if y.Shape != nil {
		expected = y.Shape[0] * y.Shape[1]
	}
	switch {
	case len(rest) == expected+1: // a confidence follows
		s.set(columnSource, sourceModel)
	case len(rest) != expected:
		return fmt.Errorf("a line has %d numbers, where %d points need %d", len(values), y.Shape[0], 5+expected)
	}
	if y.Shape == nil && expected > 0 {
		b.notef("The objects' outlines are left out; only their classes are read.")
		return nil
	}
	s.setBox(boxAround(values[1], values[2], values[3], values[4]))
	if y.Shape != nil {
		y.addPoints(b, s, words[0], class, rest)
	}
	return nil
}

// shapeOfPoints knows points by the visibility that follows each. It returns nil for other numbers.
func shapeOfPoints(values []float64) []int {
	if len(values)%3 != 0 || len(values) > 3*question.MaxPoints {
		return nil
	}
	for point := range slices.Chunk(values, 3) {
		if !slices.Contains([]float64{cocoUnlabelled, cocoOccluded, cocoVisible}, point[2]) {
			return nil
		}
	}
	return []int{len(values) / 3, 3}
}

func (y *yoloSet) addPoints(b *builder, s *sheet, id, class string, values []float64) {
	count := y.Shape[0]
	width := y.Shape[1]
	names := pick(y.PointNames[id] != nil, y.PointNames[id], y.PointNames[class])
	if len(names) != count {
		names = b.nameUnnamedPoints(count)
	}
	if len(y.Names) == 1 {
		s.landmarksName = class
	}
	for i, name := range names {
		point := values[i*width:][:width]
		hidden := point[0] < 0 || point[1] < 0 || (point[0] == 0 && point[1] == 0)
		if width == 3 {
			hidden = point[2] == cocoUnlabelled
		}
		s.setPoint(name, question.Point{X: point[0], Y: point[1], Hidden: hidden})
	}
}
