package labelfile

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"labeler/internal/question"
)

// The names of the formats.
const (
	formatCSV         = "csv"
	formatLabels      = "labels"
	formatWorkbook    = "xlsx"
	formatJSONLines   = "jsonl"
	formatFolders     = "folders"
	formatCOCO        = "coco"
	formatDeepLabCut  = "deeplabcut"
	formatLabelStudio = "label-studio"
	formatTimelapse   = "timelapse"
	formatCamtrap     = "camtrap-dp"
	formatCVAT        = "cvat"
	formatYOLO        = "yolo"
	formatYOLOPose    = "yolo-pose"
)

// Format is a kind of file that an export can write.
type Format struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// FileName is the usual name for a download.
	FileName    string `json:"file_name"`
	ContentType string `json:"content_type"`
	Binary      bool   `json:"binary"`
	// Holds is the only kind of question that the format holds, if it does not hold all.
	Holds question.Kind `json:"holds,omitempty"`
	// NoPoints says that it holds every kind but those that place points.
	NoPoints bool `json:"no_points"`
	// NeedsBoxes says that it holds only items that are boxes.
	NeedsBoxes bool `json:"needs_boxes,omitempty"`
	// OneQuestion says that it holds a single question.
	OneQuestion bool `json:"one_question"`
	// Predictions says that it can hold a model's answers apart from people's.
	Predictions bool `json:"predictions"`

	// Splits says that it can hold a split into train, validation and test, and NeedsSplit that it always does.
	Splits     bool `json:"splits"`
	NeedsSplit bool `json:"needs_split,omitempty"`

	// Note tells the user what to do before the export is used.
	Note string `json:"-"`
	// EachLabel says that it takes an entry for each person's label, in place of the consensus.
	EachLabel bool `json:"-"`
	// ByEvent says that it takes the entries of each event together, and each item once.
	ByEvent bool `json:"-"`
	// CopiesImages says that it needs Content.ReadImage.
	CopiesImages bool `json:"-"`

	hasCategories bool // see Content.categories
	// A format is one file, or several.
	write      func(*Content, io.Writer) error
	writeFiles func(*Content, storeFile) error
	check      func(c *Content, entries int) error
}

const (
	csvType  = "text/csv; charset=utf-8"
	jsonType = "application/json"
	zipType  = "application/zip"
)

// Formats lists the formats, the default first.
func Formats() []Format {
	return []Format{{
		Name: formatCSV, Title: "CSV", FileName: "metadata.csv", ContentType: csvType, Predictions: true, write: writeCSV,
		Splits:      true,
		Description: "A row an image. For pandas and R, and as the metadata.csv of a Hugging Face image folder.",
	}, {
		Name: formatWorkbook, Title: "Excel workbook", FileName: "labels.xlsx", Predictions: true, Binary: true, write: writeWorkbook, check: checkWorkbookSize,
		ContentType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
		Splits:      true,
		Description: "The same table, with text and numbers that every spreadsheet reads as they are.",
	}, {
		Name: formatLabels, Title: "Every label", FileName: "every-label.csv", ContentType: csvType, write: writeCSV, EachLabel: true,
		Splits:      true,
		Description: "A CSV row for each person's label, where the other formats give what people agree on.",
	}, {
		Name: "events", Title: "Events", FileName: "events.csv", ContentType: csvType, Predictions: true, write: writeEvents, ByEvent: true,
		Description: "A CSV row for each visit to a camera, with its times, its fields and what was seen.",
	}, {
		Name: formatJSONLines, Title: "JSON Lines", FileName: "labels.jsonl", ContentType: "application/jsonl", Predictions: true, write: writeJSONLines,
		Splits:      true,
		Description: "An object an image, with answers as in the API.",
	}, {
		Name: formatFolders, Title: "Class folders", FileName: "classes.zip", ContentType: zipType, Predictions: true, writeFiles: writeFolders, CopiesImages: true,
		Binary: true, Holds: question.Classes, OneQuestion: true,
		Splits:      true,
		Description: "Copies of the images in a folder a class, for torchvision and Keras.",
	}, {
		Name: formatCOCO, Title: "COCO keypoints", FileName: "keypoints.json", ContentType: jsonType, Predictions: true, write: writeCOCO, hasCategories: true,
		Holds:       question.Landmarks,
		Splits:      true,
		Description: "Landmarks for pycocotools, MMPose and Detectron2.",
	}, {
		Name: formatCOCOBoxes, Title: "COCO boxes", FileName: "instances.json", ContentType: jsonType, Predictions: true, write: writeCOCOBoxes, check: checkHasBoxes,
		Holds: question.Classes, OneQuestion: true, NeedsBoxes: true,
		Splits:      true,
		Description: "Each box with its class, for training a detector.",
	}, {
		Name: formatDeepLabCut, Title: "DeepLabCut CSV", FileName: "CollectedData.csv", ContentType: csvType, Predictions: true, write: writeDeepLabCut, check: checkDeepLabCut,
		Holds: question.Landmarks, OneQuestion: true,
		Description: "Landmarks for DeepLabCut (run convertcsv2h5 on it), SLEAP and Lightning Pose.",
	}, {
		Name: formatDeepLabCut + "-project", Title: "DeepLabCut labeled-data", FileName: "labeled-data.zip", ContentType: zipType, Binary: true,
		Holds: question.Landmarks, OneQuestion: true, CopiesImages: true, writeFiles: writeLabeledData,
		Description: "The labelled frames as images, with a table for each video, to put in a DeepLabCut project.",
		Note:        "Put labeled-data in the DeepLabCut project, give config.yaml the same scorer, body parts and videos, and run convertcsv2h5.",
	}, {
		Name: formatLabelStudio, Title: "Label Studio JSON", FileName: "tasks.json", ContentType: jsonType, Predictions: true, write: writeLabelStudio,
		Splits:      true,
		Description: "Tasks with their annotations, to import into Label Studio.",
	}, {
		Name: formatLabelStudio + "-config", Title: "Label Studio interface", FileName: "interface.xml", ContentType: "application/xml", write: writeLabelStudioConfig,
		Description: "The labelling interface that goes with those tasks.",
	}, {
		Name: formatCamtrap, Title: "Camtrap DP", FileName: "camtrap-dp.zip", ContentType: zipType, Binary: true, Predictions: true, NoPoints: true,
		writeFiles: writeCamtrap, check: checkCamtrap,
		Description: "The standard package of camera-trap data, for GBIF and camtrapdp. Needs the fields latitude and longitude.",
		Note:        "Before publishing, check the title, contributors, samplingDesign and captureMethod in datapackage.json, add licences, and make sure that the classes are scientific names.",
	}, {
		Name: formatTimelapse, Title: "Timelapse CSV", FileName: "TimelapseData.csv", ContentType: csvType, Predictions: true, NoPoints: true, write: writeTimelapse,
		Description: "To import into Timelapse, whose template needs a field for each column.",
	}, {
		Name: formatCVAT, Title: "CVAT XML", FileName: "annotations.xml", ContentType: "application/xml", Predictions: true, write: writeCVAT,
		Splits:      true,
		Description: "Tags, boxes and skeletons, to upload to CVAT as CVAT 1.1.",
	}, {
		Name: formatYOLO, Title: "YOLO classification", FileName: "yolo-classes.zip", ContentType: zipType, Binary: true, CopiesImages: true,
		Holds: question.Classes, OneQuestion: true, writeFiles: writeYOLOClasses,
		Splits: true, NeedsSplit: true,
		Description: "Copies of the labelled images in train and val, a folder a class, for Ultralytics.",
	}, {
		Name: formatYOLOPose, Title: "YOLO pose", FileName: "yolo-pose.zip", ContentType: zipType, Binary: true, CopiesImages: true,
		Holds: question.Landmarks, OneQuestion: true, hasCategories: true, writeFiles: writeYOLOPose,
		Splits: true, NeedsSplit: true,
		Description: "Copies of the labelled images, with their points and a data.yaml, for Ultralytics.",
	}}
}

// FormatNames lists the names that FormatFor takes.
func FormatNames() (names []string) {
	for _, format := range Formats() {
		names = append(names, format.Name)
	}
	return names
}

// FormatFor returns the format with that name. Without a name it is CSV, unless the path's extension is another format's name.
func FormatFor(name, path string) (Format, error) {
	if name == "" {
		extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
		if slices.Contains([]string{"json", "zip", "xml", "tsv", "xls", "h5", "parquet"}, extension) {
			return Format{}, question.Invalidf("format", "the default is CSV, which %s is not named for; choose with --format", filepath.Base(path))
		}
		name = pick(extension == formatWorkbook || extension == formatJSONLines, extension, formatCSV)
	}
	formats := Formats()
	if i := slices.IndexFunc(formats, func(f Format) bool { return f.Name == name }); i >= 0 {
		return formats[i], nil
	}
	return Format{}, question.Invalidf("format", "there is no format %q; the formats are %s", name, strings.Join(FormatNames(), ", "))
}
