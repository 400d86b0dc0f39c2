package labelfile

import (
	"bytes"
	"regexp"
)

// unreadFormats are files that people may take for label files, known by how they start.
var unreadFormats = []struct{ start, refusal string }{
	{"\xd0\xcf\x11\xe0", "this is an xls or a password-protected workbook; save it as plain xlsx or as CSV"},
	{"\x89HDF", "this is an HDF5 file; for DeepLabCut, import the CSV beside it, and from SLEAP export CSV"},
	{"SQLite format 3", "this is an SQLite database; if it is Timelapse's, export its data as CSV and import that"},
	{"PAR1", "this is a Parquet file; save the table as CSV"},
	{"ARROW1", "this is an Arrow or Feather file; save the table as CSV"},
	{"MATLAB ", "this is a MATLAB file; save the table as CSV"},
	{"\x93NUMPY", "this is a NumPy array, which names no images; save a table with a file_name column as CSV"},
	{"\x80\x04\x95", "this is a Python pickle; save the table as CSV"},
	{"\x80\x05\x95", "this is a Python pickle; save the table as CSV"},
	{"\x1f\x8b", "this file is compressed with gzip; unpack it, and import the label file inside"},
	{"7z\xbc\xaf", "this is a 7z archive; unpack it, and import the label file inside"},
	{"Rar!", "this is a RAR archive; unpack it, and import the label file inside"},
	{"%PDF", "this is a PDF document; import the table that it was made from, as xlsx or CSV"},
	{`{\rtf`, "this is an RTF document; save the table as xlsx or CSV"},
	{"Iout", "this is an ImageJ selection; measure its points, and import the results as CSV with a column of images"},
}

// refuseBinary names a file that is neither text nor a zip archive, if it can.
func refuseBinary(data []byte) error {
	for _, format := range unreadFormats {
		if bytes.HasPrefix(data, []byte(format.start)) {
			return invalid("%s", format.refusal)
		}
	}
	for _, start := range []string{"\xff\xd8\xff", "\x89PNG", "II*\x00", "MM\x00*"} {
		if bytes.HasPrefix(data, []byte(start)) {
			return invalid("this is an image, not a label file; new images go into the image folder")
		}
	}
	return nil
}

var (
	wrapsJSON  = regexp.MustCompile("^\\s*(```|//|/\\*|#).*\\s*(\\{|\\[\\s*\\{)")
	yoloLine   = regexp.MustCompile(`^\s*\d+( +[01](\.\d+)?){4}( +-?[\d.]+)*\s*(\n|$)`)
	yoloConfig = regexp.MustCompile(`(?m)^(names|kpt_shape):\s`)
	dlcConfig  = regexp.MustCompile(`(?m)^(bodyparts|multianimalbodyparts):\s`)
)

// refuseText names text that is no table, from the top of it.
func refuseText(top []byte) error {
	switch {
	case wrapsJSON.Match(top):
		return invalid("the JSON comes after a comment or a code fence, which JSON does not allow; remove that line")
	case yoloLine.Match(top), yoloConfig.Match(top):
		return invalid("this is one file of a YOLO data set; import the set's folder, or a zip of its labels folder and data.yaml")
	case dlcConfig.Match(top):
		return invalid("this is DeepLabCut's configuration; import a CollectedData CSV from its labeled-data folder")
	}
	return nil
}

// refuseJSON names JSON that holds no labels of people's, from the keys of its first object.
func refuseJSON(has func(key string) bool) error {
	switch {
	case has("detection_categories"), has("detections"):
		return invalid("this is MegaDetector's output: a model's boxes, not people's labels. To label the boxes, give the file to serve --boxes")
	case has("predictions") && !has("answers") && !has("data"):
		return invalid("this is a model's output, as SpeciesNet writes it, not people's labels")
	case has("image_id") && has("category_id"):
		return invalid("this is a list of a model's COCO results, which are not labels")
	case has("resources"):
		return invalid("this is the descriptor of a data package, such as Camtrap DP; import the package's folder, or a zip of it")
	case has("shapes") && has("imagepath"):
		return invalid("this is LabelMe's file for one image; convert the set to COCO, and import that")
	case has("data_row"):
		return invalid("this is a Labelbox export, which is not read; convert it to COCO or CSV")
	}
	return nil
}
