package boxes

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// document has the members of both MegaDetector's results and COCO, which share the name of their list of images.
type document struct {
	Info struct {
		Detector string `json:"detector"`
		Metadata struct {
			Threshold float64 `json:"typical_detection_threshold"`
		} `json:"detector_metadata"`
	} `json:"info"`
	DetectionCategories map[string]string `json:"detection_categories"`
	Images              []documentImage   `json:"images"`

	Annotations []struct {
		Image    id        `json:"image_id"`
		Category id        `json:"category_id"`
		Box      []float64 `json:"bbox"`
		Score    *float64  `json:"score"`
	} `json:"annotations"`
	Categories []struct {
		ID   id     `json:"id"`
		Name string `json:"name"`
	} `json:"categories"`
}

type documentImage struct {
	File       string `json:"file"`
	Failure    string `json:"failure"`
	Detections []struct {
		Category   id        `json:"category"`
		Confidence *float64  `json:"conf"`
		Box        []float64 `json:"bbox"`
		Frame      *int      `json:"frame_number"`
	} `json:"detections"`

	ID       id      `json:"id"`
	FileName string  `json:"file_name"`
	Width    float64 `json:"width"`
	Height   float64 `json:"height"`
	Frame    *int    `json:"frame"`
}

// id is a number in some files, and text in others.
type id string

func (i *id) UnmarshalJSON(data []byte) error {
	*i = id(strings.Trim(string(data), `"`))
	return nil
}

func readJSON(data []byte) (*List, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	var d document
	if err == nil {
		err = json.Unmarshal(data, &d)
	}
	wrongType, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case mistyped && wrongType.Field == "":
		return nil, invalid("the file names no images, as COCO's bare list of results does not; give it as annotations, with the images that it is about")
	case mistyped:
		return nil, invalid("%s cannot be a JSON %s", wrongType.Field, wrongType.Value)
	case err != nil:
		return nil, invalid("this is not MegaDetector's JSON, COCO, or a folder or zip of YOLO's text files (%v)", err)
	case len(d.Images) == 0:
		return nil, invalid("the file lists no images")
	case d.Images[0].File != "":
		return d.megaDetector()
	}
	return d.coco()
}

// megaDetector follows https://lila.science/megadetector-output-format.
func (d *document) megaDetector() (*List, error) {
	const confidenceOfVersion4 = 0.8
	list := &List{Confidence: DefaultConfidence}
	if strings.Contains(d.Info.Detector, "_v4") {
		list.Confidence = confidenceOfVersion4
	}
	if typical := d.Info.Metadata.Threshold; typical > 0 && typical <= 1 {
		list.Confidence = typical
	}
	for i, image := range d.Images {
		if image.File == "" {
			return nil, invalid("image %d has no file", i+1)
		}
		file := File{Path: image.File, Relative: true, Failure: image.Failure}
		if image.Detections == nil {
			file.Failure = cmp.Or(file.Failure, "it has no list of detections")
		}
		for _, detection := range image.Detections {
			category, listed := d.DetectionCategories[string(detection.Category)]
			if !listed && len(d.DetectionCategories) > 0 {
				continue // the format counts it as no detection
			}
			if len(detection.Box) != 4 || detection.Confidence == nil {
				return nil, invalid("%.200s: a detection needs a conf, and a bbox of four numbers", image.File)
			}
			box := Box{Area: [4]float64(detection.Box), Confidence: *detection.Confidence, Category: category, Frame: detection.Frame}
			if err := file.add(box); err != nil {
				return nil, invalid("%.200s: %v", image.File, err)
			}
		}
		list.Files = append(list.Files, file)
	}
	return list, nil
}

func (d *document) coco() (*List, error) {
	list := &List{Confidence: DefaultConfidence}
	// The frames of a video are images of one file.
	files := map[string]int{}
	images := map[id]*documentImage{}
	for i := range d.Images {
		image := &d.Images[i]
		if image.FileName == "" || images[image.ID] != nil {
			return nil, invalid("image %d needs a file_name, and an id of its own", i+1)
		}
		images[image.ID] = image
		if _, listed := files[image.FileName]; !listed {
			files[image.FileName] = len(list.Files)
			list.Files = append(list.Files, File{Path: image.FileName, Width: int(image.Width), Height: int(image.Height)})
		}
	}
	categories := map[id]string{}
	for _, category := range d.Categories {
		categories[category.ID] = category.Name
	}
	found := false
	for i, annotation := range d.Annotations {
		image := images[annotation.Image]
		switch {
		case len(annotation.Box) == 0:
			continue // it is about the whole image
		case image == nil:
			return nil, invalid("annotation %d is on the image %.50s, which is not listed", i+1, annotation.Image)
		case len(annotation.Box) != 4:
			return nil, invalid("annotation %d needs a bbox of four numbers", i+1)
		}
		found = true
		confidence := *cmp.Or(annotation.Score, new(1.0))
		box := Box{Area: [4]float64(annotation.Box), Confidence: confidence, Category: categories[annotation.Category], Frame: image.Frame}
		if err := list.Files[files[image.FileName]].add(box); err != nil {
			return nil, invalid("annotation %d: %v", i+1, err)
		}
	}
	if !found {
		return nil, invalid("no annotation has a bbox")
	}
	if list.looksRelative() {
		return nil, invalid("every box lies within the first pixel; COCO's boxes are in pixels, not in fractions of the image")
	}
	return list, nil
}

func (l *List) looksRelative() bool {
	const slack = 1.5
	for _, file := range l.Files {
		for _, box := range file.Boxes {
			if box.Area[0]+box.Area[2] > slack || box.Area[1]+box.Area[3] > slack {
				return false
			}
		}
	}
	return true
}
