package labelfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"labeler/internal/question"
)

// yoloSplits names the folder of each split.Part.
var yoloSplits = [...]string{"train", "val", splitTest}

// writeYOLOClasses stores a copy of each image at SPLIT/CLASS/PATH.
func writeYOLOClasses(c *Content, store storeFile) error {
	q := &c.Questions[0]
	folders := classFolders(q)
	dealt := map[string]map[string]bool{}
	err := c.Entries(func(e *Entry) error {
		answer, ok := e.Answers.For(q.ID)
		if !ok || answer.CantTell {
			return nil
		}
		folder := folders[q.ClassName(answer.Class)]
		if dealt[folder] == nil {
			dealt[folder] = map[string]bool{}
		}
		dealt[folder][yoloSplits[e.Part]] = true
		return c.copyImage(e, yoloSplits[e.Part]+"/"+folder+"/", store)
	})
	// Classes are numbered by their folders, so every split needs them all.
	for _, folder := range slices.Sorted(maps.Keys(dealt)) {
		for _, split := range yoloSplits {
			if err == nil && !dealt[folder][split] && (split != splitTest || c.HasTest) {
				err = store(split+"/"+folder+"/", nil)
			}
		}
	}
	return err
}

type yoloYAML struct {
	Train      string           `yaml:"train"`
	Val        string           `yaml:"val"`
	Test       string           `yaml:"test,omitempty"`
	Shape      []int            `yaml:"kpt_shape,flow"`
	Names      map[int]string   `yaml:"names"`
	PointNames map[int][]string `yaml:"kpt_names"`
}

// writeYOLOPose stores each image, a text file with its points, and data.yaml.
func writeYOLOPose(c *Content, store storeFile) error {
	q := &c.Questions[0]
	categories := c.categories(q)
	config := yoloYAML{Train: "images/train", Val: "images/val", Shape: []int{len(q.Points), 3}, Names: map[int]string{}, PointNames: map[int][]string{}}
	for i, name := range categories.names {
		config.Names[i] = name
		config.PointNames[i] = q.Points
	}
	dealt := map[string]bool{}
	labelled := map[string]string{}
	err := c.Entries(func(e *Entry) error {
		answer, ok := e.Answers.For(q.ID)
		if !ok || LeavesCellsEmpty(answer) {
			return nil
		}
		split := yoloSplits[e.Part]
		dealt[split] = true
		labels := yoloLabels + "/" + split + "/" + stem(e.copyName()) + ".txt"
		if other, taken := labelled[labels]; taken {
			return invalid("%s and %s would share the label file %s; rename one", other, e.Path, labels)
		}
		labelled[labels] = e.Path
		if err := c.copyImage(e, "images/"+split+"/", store); err != nil {
			return err
		}
		return store(labels, yoloLineOf(categories.of(e), newInstance(answer, len(q.Points)), e.Image))
	})
	if err != nil {
		return err
	}
	if dealt[splitTest] {
		config.Test = "images/" + splitTest
	}
	text, err := yaml.Marshal(config)
	if err != nil {
		return err
	}
	return store("data.yaml", text)
}

func yoloLineOf(class int, instance cocoInstance, picture question.Image) []byte {
	line := strconv.AppendInt(nil, int64(class), 10)
	add := func(x, y float64) {
		line = fmt.Appendf(line, " %s %s", formatNumber(roundTo(min(1, x/float64(picture.Width)), 10)), formatNumber(roundTo(min(1, y/float64(picture.Height)), 10)))
	}
	area := instance.Box
	add(float64(area[0]+area[2]/2), float64(area[1]+area[3]/2))
	add(float64(area[2]), float64(area[3]))
	for point := range slices.Chunk(instance.Keypoints, 3) {
		add(float64(point[0]), float64(point[1]))
		line = fmt.Appendf(line, " %v", point[2])
	}
	return append(line, '\n')
}
