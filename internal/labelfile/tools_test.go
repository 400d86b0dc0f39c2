package labelfile

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/question"
)

// fileCase is a file, and what it gives the images a.jpg, b.jpg and s1/c.jpg. A want that starts with "refused: " need only be part of the refusal.
type fileCase struct {
	text, want string
	options    ReadOptions
}

func checkCases(t *testing.T, cases map[string]fileCase) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			wantOutcome(t, folderOf("a.jpg", "b.jpg", "s1/c.jpg").outcome(Parse([]byte(c.text), c.options)), c.want)
		})
	}
}

func wantOutcome(t *testing.T, got, want string) {
	t.Helper()
	if part, refused := strings.CutPrefix(want, "refused: "); !refused || !strings.HasPrefix(got, "refused: ") || !strings.Contains(got, part) {
		expect.Text(t, got, want)
	}
}

func asking(kind question.Kind, name string) ReadOptions {
	return ReadOptions{Asked: question.Questions{{Name: name, Kind: kind}}}
}

func choosing(columns ...string) ReadOptions { return ReadOptions{Columns: columns} }

var noseAndTail = ReadOptions{Known: question.Questions{{ID: 1, Name: "pose", Kind: question.Landmarks, Points: []string{"nose", "tail"}}}}

const (
	viaCSV = "filename,file_size,file_attributes,region_count,region_id,region_shape_attributes,region_attributes\n" +
		`a.jpg,9,"{""light"":""day""}",2,0,"{""name"":""point"",""cx"":5,""cy"":6}","{""part"":""nose""}"` + "\n" +
		`a.jpg,9,"{""light"":""day""}",2,1,"{""name"":""point"",""cx"":7,""cy"":8}","{""part"":""tail""}"` + "\n" +
		`b.jpg,9,"{}",1,0,"{""name"":""rect"",""x"":1,""y"":1,""width"":50,""height"":50}","{""kind"":{""fox"":true}}"` + "\n"
	studioCSV = "annotation_id,annotator,choice,created_at,id,image,kp,lead_time,stars\n" +
		`1,1,fox,2026-01-01T00:00:00Z,1,/data/upload/1/0a1b2c3d-a.jpg,"[{""x"":50,""y"":25,""keypointlabels"":[""nose""],""original_width"":640,""original_height"":480}]",2.5,"[{""rating"":4}]"` + "\n" +
		`2,1,"{""choices"":[""fox"",""hare""]}",2026-01-01T00:00:00Z,2,/data/local-files/?d=b.jpg,,3.5,` + "\n"
	cvatXML = `<?xml version="1.0" encoding="utf-8"?><annotations><version>1.1</version><meta><task><name>t</name></task></meta>
		<image id="0" name="a.jpg" width="640" height="480"><tag label="fox" source="manual"><attribute name="light">day</attribute></tag>
			<skeleton label="body"><points label="nose" outside="0" points="1.5,2"/><points label="tail" outside="1" points="9,9"/></skeleton></image>
		<image id="1" name="b.jpg" width="640" height="480"><tag label="deer" source="auto"/></image></annotations>`
)

func TestWhatIsNoLabelBecomesNone(t *testing.T) {
	checkCases(t, map[string]fileCase{
		"Timelapse": {
			text: "RootFolder,File,RelativePath,DateTime,DeleteFlag,Species,Count\nr,c.jpg,s1,2026-01-01 10:00:00,false,fox,1\nr,a.jpg,,2026-01-01 10:00:01,false,,0.0\n",
			want: "s1/c.jpg Count:1 Species:fox",
		},
		"Timelapse, another folder's": {text: "File,RelativePath,Species\na.jpg,,fox\nc.jpg,s2,deer\n", want: "a.jpg Species:fox; not s2/c.jpg"},
		"Timelapse, its top folder's": {text: "File,RelativePath,Species\nc.jpg,,fox\nc.jpg,s1,deer\n", want: "s1/c.jpg Species:deer; not c.jpg"},
		"another deployment's": {
			text: "deployment_id,filename,identified_by,common_name\ns2,c.jpg,A,fox\n", want: "refused: no row matches",
		},
		"Wildlife Insights": {
			text: "deployment_id,image_id,filename,location,is_blank,identified_by,genus,species,common_name,number_of_objects,sex,cv_confidence\n" +
				"d,1,a.jpg,gs://x/1.jpg,0,A,Vulpes,vulpes,Red Fox,1,Unknown,\nd,2,b.jpg,gs://x/2.jpg,1,Computer vision,,,Blank,,,0.9\n",
			want: "a.jpg count:1 species:Red Fox",
		},
		"VIA": {text: viaCSV, want: "a.jpg light:day; a.jpg pose:map[nose:[5 6] tail:[7 8]]; b.jpg kind:fox"},
		"VIA's JSON": {
			text: `{"a.jpg9":{"filename":"a.jpg","size":9,"regions":[],"file_attributes":{"kind":"fox"}}}`, want: "a.jpg kind:fox",
		},
		"Label Studio's CSV": {text: studioCSV, want: "a.jpg choice:fox stars:4; a.jpg kp:map[nose:[320 120]]; not /data/local-files/?d=b.jpg"},
		"Label Studio's JSON-MIN": {
			text: `[{"image":"/data/local-files/?d=a.jpg","id":1,"stars":[{"rating":4}],"annotator":1,"annotation_id":1,"lead_time":2.5}]`, want: "a.jpg stars:4",
		},
		"CVAT":   {text: cvatXML, want: "a.jpg label:fox light:day; a.jpg body:map[nose:[1.5 2] tail:<nil>]"},
		"Kaggle": {text: "id_code,diagnosis,patient_id,width,height\na,mild,7,640,480\n", want: "a.jpg diagnosis:mild"},
		"by values": {
			text: "file,taken,where,meta,kind\na.jpg,2026-01-01,https://example.org/1,\"{\"\"a\"\":1}\",fox\n", want: "a.jpg kind:fox",
		},
		"a classifier's":               {text: "filepath,prediction,confidence\na.jpg,fox,0.31\n", want: "refused: a model's output"},
		"a classifier's counts":        {text: "filename,seqnum,predictionbase,prediction,score,count\na.jpg,1,fox,fox,0.93,2\n", want: "refused: a model's output"},
		"counts beside a classifier's": {text: "filename,prediction,score,count\na.jpg,fox,0.93,2\n", options: choosing("count=slider"), want: "a.jpg count:2"},
		"volunteers":                   {text: "user_name,subject_ids,filename,choice\nA,7,a.jpg,fox\nB,7,a.jpg,deer\n", want: "a.jpg choice:fox; a.jpg choice:deer"},
		"answers by path":              {text: `{"a.jpg":"fox","b.jpg":"deer"}`, want: "a.jpg label:fox; b.jpg label:deer"},
		"labels with chances":          {text: "file,label,score\na.jpg,fox,0.31\n", want: "refused: a model's output"},
		"a chance a class":             {text: "file,fox,deer\na.jpg,0.25,0.75\n", want: "refused: a model's output"},
		"points with chances":          {text: "file,nose.x,nose.y,nose.score\na.jpg,5,6,0.9\n", want: "refused: a model's output"},
		"truth and prediction":         {text: "file,truth,predicted,conf\na.jpg,deer,fox,0.31\n", want: "a.jpg truth:deer"},
		"some rows checked":            {text: "file,label,confidence\na.jpg,fox,0.31\nb.jpg,deer,\n", want: "b.jpg label:deer"},
		"a person's certainty":         {text: "file,label,confidence\na.jpg,fox,3\n", want: "a.jpg confidence:3 label:fox"},
		"names that only look like it": {text: "file,car_model,reaction_time,annotator\na.jpg,van,3,Ai\n", want: "a.jpg car_model:van reaction_time:3"},
		"whole percentages":            {text: "file,label,confidence\na.jpg,fox,97\n", want: "refused: a model's output"},
		"a score of its own":           {text: "file,body,body_score\na.jpg,thin,2\n", want: "a.jpg body:thin body_score:2"},
		"a column a tag":               {text: "file,wet,dark,n\na.jpg,1,1,7\nb.jpg,0,0,8\n", options: asking(question.Tags, "t"), want: "a.jpg t:[wet dark]; b.jpg t:[]"},
		"a column a class":             {text: "image_id,rust,scab\na,0,1\nb,1,1\n", options: asking(question.Classes, "c"), want: "a.jpg c:scab; not b"},
		"a score alone":                {text: "file,score\na.jpg,0.31\n", want: "a.jpg score:0.31"},
		"vouched for":                  {text: "filepath,prediction,confidence\na.jpg,fox,0.31\n", options: choosing("prediction=classes", "confidence=nothing"), want: "a.jpg prediction:fox"},
		"chosen otherwise":             {text: "file,grade,site,kind\na.jpg,3,x,fox\n", options: choosing("grade=classes", "site=classes", "kind=field"), want: "a.jpg grade:3 site:x"},
		"chosen, but absent":           {text: "file,grade\na.jpg,3\n", options: choosing("grad=classes"), want: `refused: no column "grad"`},
		"given to a question": {
			text: "file,animal\na.jpg,fox\n", want: "a.jpg species:fox",
			options: ReadOptions{Known: question.Questions{{ID: 1, Name: "species", Kind: question.Classes, Open: true}}, Columns: []string{"animal=question:species"}},
		},
	})
}

func TestColumnsSayWhatTheyBecomeEvenOnRefusal(t *testing.T) {
	file, err := Parse([]byte("file,site,kind,notes,age\na.jpg,x,fox,far,1\nb.jpg,x,deer,,2\nc.jpg,x,deer,,oops\n"), ReadOptions{})
	expect.Error(t, err, "line 4, column age")
	var got []string
	for _, c := range file.Columns {
		got = append(got, fmt.Sprint(c.Name, "=", c.Use, c.Samples))
	}
	expect.Text(t, strings.Join(got, " "), "file=image[a.jpg b.jpg c.jpg] site=field[x] kind=classes[fox deer] notes=nothing[far] age=slider[1 2 oops]")
}

func TestPointsAreNeitherMisplacedNorDropped(t *testing.T) {
	const both = "a.jpg pose:map[nose:[10 20] tail:[30 40]]"
	const noTail = "a.jpg pose:map[nose:[10 20] tail:<nil>]"
	const unnamed = `{"images":[{"id":1,"file_name":"a.jpg"}],"categories":[{"id":1,"name":"pose"}],"annotations":[{"image_id":1,"category_id":1,"keypoints":[10,20,2,30,40,2]}]}`
	small := "file,n_x,n_y\n" + strings.Repeat("a.jpg,50,25\n", 10)
	checkCases(t, map[string]fileCase{
		"dots":               {text: "file,nose.x,nose.y,tail.x,tail.y\na.jpg,10,20,30,40\n", want: both},
		"x first":            {text: "file,x_nose,y_nose,x_tail,y_tail\na.jpg,10,20,30,40\n", want: both},
		"joined, with units": {text: "file,noseX,noseY,tail x (px),tail y (px)\na.jpg,10,20,30,40\n", want: both},
		"numbered":           {text: "id,X1,Y1,X2,Y2\na.jpg,10,20,30,40\n", options: noseAndTail, want: both},
		"numbered, new":      {text: "id,X1,Y1,X2,Y2\na.jpg,10,20,30,40\n", options: asking(question.Landmarks, "p"), want: "a.jpg p:map[point1:[10 20] point2:[30 40]]"},
		"corners":            {text: "id,x1,y1,x2,y2,kind\na.jpg,10,20,30,40,fox\n", want: "a.jpg kind:fox"},
		"a row a point":      {text: "file,bodypart,x,y\na.jpg,nose,10,20\na.jpg,tail,30,40\n", want: both},
		"unnamed keypoints":  {text: unnamed, options: noseAndTail, want: both},
		"fractions":          {text: "file,n_x,n_y\na.jpg,0.5,0.25\n", want: "a.jpg pose:map[n:[320 120]]"},
		"perhaps percent":    {text: small, want: "refused: --units percent"},
		"percent":            {text: "file,n_x,n_y\na.jpg,50,25\n", options: ReadOptions{Units: Percent}, want: "a.jpg pose:map[n:[320 120]]"},
		"minus ones":         {text: "file,nose_x,nose_y,tail_x,tail_y\na.jpg,10,20,-1,-1\n", want: noTail},
		"zeros":              {text: "file,nose_x,nose_y,tail_x,tail_y\na.jpg,10,20,0,0\nb.jpg,0,0,5,6\n", want: noTail + "; b.jpg pose:map[nose:<nil> tail:[5 6]]"},
		"a flag":             {text: "file,nose_x,nose_y,nose_v,tail_x,tail_y,tail_v\na.jpg,10,20,2,30,40,0\n", want: noTail},
		"no column":          {text: "file,nose_x,nose_y\na.jpg,10,20\n", options: noseAndTail, want: "a.jpg pose:map[nose:[10 20]]"},
		"off the frame":      {text: "file,kind,n_x,n_y\na.jpg,fox,-4.5,20\nb.jpg,fox,5,6\n", want: "a.jpg kind:fox; b.jpg kind:fox pose:map[n:[5 6]]; not a.jpg"},
		"another scale":      {text: "file,n_x,n_y\na.jpg,5,6\n" + strings.Repeat("b.jpg,1500,900\n", 3), want: "refused: larger or turned"},
	})
}

func studioTaskOf(image string, results ...string) string {
	return fmt.Sprintf(`{"data":{%s},"predictions":[7],"annotations":[{"result":[%s]}]}`, image, strings.Join(results, ","))
}

func studioPoint(name, more string) string {
	return `{"type":"keypointlabels","from_name":"p","original_width":640,"original_height":480,` + more + `"value":{"x":50,"y":25,"keypointlabels":["` + name + `"]}}`
}

func TestOneImageThatCannotBeHeldStopsNoOther(t *testing.T) {
	const fox = `{"type":"choices","from_name":"s","to_name":"photo","value":{"choices":["fox"]}}`
	other := studioTaskOf(`"image":"b.jpg"`, fox)
	const want = "b.jpg s:fox; not a.jpg"
	checkCases(t, map[string]fileCase{
		"two rows":            {text: "file,s\na.jpg,fox\na.jpg,hare\nb.jpg,fox\n", want: want},
		"one cell":            {text: "file,s\na.jpg,fox; hare\nb.jpg,fox\n", want: want},
		"a comma in a name":   {text: "file,s\na.jpg,\"fox, red\"\nb.jpg,fox\n", want: "a.jpg s:fox, red; b.jpg s:fox"},
		"never joined":        {text: "file,s,sex,n\na.jpg,fox,male,\na.jpg,hare,,2\nb.jpg,fox,,\n", want: want},
		"one species, twice":  {text: "file,s,n\na.jpg,fox,1\na.jpg,fox,2\n", want: "a.jpg s:fox; not a.jpg"},
		"rows become tags":    {text: "file,s,n\na.jpg,fox,1\na.jpg,hare,2\nb.jpg,\"fox, deer\",\n", options: choosing("s=tags"), want: "a.jpg s:[fox hare]; b.jpg s:[fox deer]; not a.jpg"},
		"choices become tags": {text: studioTaskOf(`"image":"a.jpg"`, strings.Replace(fox, `"fox"`, `"fox","hare"`, 1)) + other, options: asking(question.Tags, "s"), want: "a.jpg s:[fox hare]; b.jpg s:[fox]"},
		"categories become tags": {
			text:    `{"images":[{"id":1,"file_name":"a.jpg"}],"categories":[{"id":1,"name":"fox"},{"id":2,"name":"hare"}],"annotations":[{"image_id":1,"category_id":1},{"image_id":1,"category_id":2}]}`,
			options: asking(question.Tags, "s"), want: "a.jpg s:[fox hare]",
		},
		"two choices":       {text: studioTaskOf(`"image":"a.jpg"`, strings.Replace(fox, `"fox"`, `"fox","hare"`, 1)) + other, want: want},
		"two noses":         {text: studioTaskOf(`"image":"a.jpg"`, studioPoint("nose", ""), strings.Replace(studioPoint("nose", ""), "50", "60", 1)) + other, want: want},
		"halves of two":     {text: studioTaskOf(`"image":"a.jpg"`, studioPoint("nose", `"parentID":"1",`), studioPoint("tail", `"parentID":"2",`)) + other, want: want},
		"beside an example": {text: studioTaskOf(`"example":"a.jpg","photo":"b.jpg"`, fox), want: "b.jpg s:fox"},
		"COCO":              {text: strings.ReplaceAll(cocoMouse, ".png", ".jpg"), want: "a.jpg mouse:map[nose:[1.5 2] tail:<nil>]; not b.jpg"},
		"nothing else":      {text: "file,s\na.jpg,fox\na.jpg,hare\n", want: "refused: 2 objects"},
	})
}

func TestRowsFindTheirBoxesAndFrames(t *testing.T) {
	folder := folderOf("a.jpg", "v.mp4").
		add(1, question.Part{Box: image.Rect(0, 0, 100, 100)}).add(1, question.Part{Box: image.Rect(320, 240, 640, 480)}).
		add(2, question.Part{Kind: question.Frame, Frame: 7})
	const want = "a.jpg#box=320,240,320,240 s:fox"
	for text, want := range map[string]string{
		"file,xmin,ymin,xmax,ymax,s\na.jpg,322,240,640,478,fox\na.jpg,200,200,220,220,hare\n": want + "; not a.jpg",
		"file,x_center,y_center,width,height,s\na.jpg,0.75,0.75,0.5,0.5,fox\n":                want,
		"file,x,y,w,h,n_x,n_y\na.jpg,320,240,320,240,330,250\n":                               "a.jpg#box=320,240,320,240 pose:map[n:[10 10]]",
		"file,frame,s\nv.mp4,7,fox\nv.mp4,8,fox\na.jpg,,fox\n":                                "v.mp4#frame=7 s:fox; not v.mp4; not a.jpg",
		"file,n_x,n_y\na.jpg,330,250\na.jpg,20,30\na.jpg,200,200\n":                           "a.jpg#box=320,240,320,240 pose:map[n:[10 10]]; a.jpg#box=0,0,100,100 pose:map[n:[20 30]]; not a.jpg",
		"file,n_x,n_y\n\"a.jpg@box=320,240,320,240.png\",0.5,0.5\n":                           "a.jpg#box=320,240,320,240 pose:map[n:[160 120]]",
		"file,s\nv.mp4@frame=7.png,fox\n":                                                     "v.mp4#frame=7 s:fox",
	} {
		expect.Text(t, folder.outcome(Parse([]byte(text), ReadOptions{})), want)
	}
}

func TestOneFilesPartsLieInSeveralClassFolders(t *testing.T) {
	folder := folderOf("n/a.jpg", "n/v.mp4").
		add(1, question.Part{Box: image.Rect(0, 0, 10, 10)}).add(1, question.Part{Box: image.Rect(50, 50, 60, 60)}).
		add(2, question.Part{Kind: question.Frame, Frame: 1}).add(2, question.Part{Kind: question.Frame, Frame: 7})
	const want = "n/a.jpg#box=0,0,10,10 label:fox; n/v.mp4#frame=1 label:fox; n/a.jpg#box=50,50,10,10 label:hare; n/v.mp4#frame=7 label:hare"
	for _, above := range []string{"", "train/"} {
		dir := writeTree(t, map[string]string{
			above + "fox/n/a.jpg@box=0,0,10,10.png": "", above + "hare/n/a.jpg@box=50,50,10,10.png": "",
			above + "fox/n/v.mp4@frame=1.png": "", above + "hare/n/v.mp4@frame=7.png": "",
		})
		expect.Text(t, folder.outcome(Read(dir, ReadOptions{})), want)
	}
}

func TestAnExportedLabelOfAWholePhotoStaysOffItsBox(t *testing.T) {
	folder := folderOf("a.jpg").add(1, question.Part{Box: image.Rect(0, 0, 100, 100)})
	folder.images[0].Withdrawn = true
	expect.Text(t, folder.outcome(Parse([]byte("file_name,s,unnameable,captured_at\na.jpg,fox,false,\n"), ReadOptions{})), "a.jpg s:fox")
}

func TestARefusalNamesTheFormat(t *testing.T) {
	for text, want := range map[string]string{
		`{"images":[{"file":"a.jpg","detections":[]}],"detection_categories":{}}`: "MegaDetector",
		`{"predictions":[{"filepath":"a.jpg"}]}`:                                  "SpeciesNet",
		`{"profile":"x","resources":[]}`:                                          "Camtrap DP",
		`{"shapes":[],"imagePath":"a.jpg"}`:                                       "LabelMe",
		`{"settings":{"a":1}}`:                                                    "the keys settings",
		"observationID,observationType\no1,animal\n":                              "Camtrap DP",
		"<annotation><filename>a.jpg</filename></annotation>":                     "Pascal VOC",
		"<annotations><track/></annotations>":                                     "CVAT's XML for video",
		"<!DOCTYPE html>\n<html><body>":                                           "web page",
		"<annotations><image":                                                     "XML is not well formed",
		"0 0.5 0.5 0.2 0.2\n":                                                     "YOLO",
		"train: x\nnames:\n  0: fox\n":                                            "YOLO",
		"SQLite format 3\x00":                                                     "Timelapse",
		"\xff\xd8\xff\xe0":                                                        "an image",
	} {
		_, err := Parse([]byte(text), ReadOptions{})
		expect.Error(t, err, want)
	}
}

func TestDataSetsInFolders(t *testing.T) {
	const pose = "0 0.5 0.5 0.2 0.2 0.5 0.25 2 0 0 0\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"not labelled":     {map[string]string{"fox/a.jpg": "", "no_label/b.jpg": "", "_unlabeled/c.jpg": ""}, "a.jpg label:fox"},
		"wrapped":          {map[string]string{"images/train/fox/a.jpg": "", "images/test/b.jpg": ""}, "a.jpg label:fox"},
		"a class, train":   {map[string]string{"train/a.jpg": "", "bus/b.jpg": ""}, "b.jpg label:bus; a.jpg label:train"},
		"only splits":      {map[string]string{"train/a.jpg": "", "val/b.jpg": ""}, "refused: no images in sub-folders"},
		"a camera's":       {map[string]string{"DCIM/100RECNX/a.jpg": ""}, "refused: no images in sub-folders"},
		"labels in a file": {map[string]string{"images/a.jpg": "", "annotations/train.json": "{}"}, "refused: annotations/train.json"},
		"CVAT's":           {map[string]string{"images/a.jpg": "", "annotations.xml": `<annotations><image name="a.jpg"><tag label="fox"/></image></annotations>`}, "a.jpg label:fox"},
		"YOLO's boxes": {
			map[string]string{"classes.txt": "fox\ndeer\n", "labels/a.txt": "1 0.5 0.5 0.2 0.2\n", "labels/b.txt": "0 0.5 0.5 0.2 0.2\n1 0.1 0.1 0.1 0.1\n", "labels/c.txt": "0 0.5 0.5 0.2 0.2 0.9\n"},
			"a.jpg category:deer; not images/b",
		},
		"YOLO's pose": {
			map[string]string{"data.yaml": "kpt_shape: [2, 3]\nnames: [mouse]\nkpt_names:\n  0: [nose, tail]\n", "train/labels/a.txt": pose},
			"a.jpg mouse:map[nose:[320 120] tail:<nil>]",
		},
		"YOLO's pose, bare": {map[string]string{"labels/a.txt": pose}, "a.jpg pose:map[point1:[320 120] point2:<nil>]"},
		"points or outline": {map[string]string{"labels/a.txt": "0 0.5 0.5 0.2 0.2 0.5 0.25 0.1 0.1\n"}, "refused: data.yaml"},
		"Camtrap DP": {map[string]string{
			"deployments.csv": "deploymentID,latitude,longitude\nd,50,4\n",
			"media.csv": "mediaID,deploymentID,timestamp,filePath,fileName\n1,d,2026-01-01T10:00:00+01:00,https://example.org/1,a.jpg\n" +
				"2,d,2026-01-01T10:00:01+01:00,https://example.org/2,b.jpg\n3,d,2026-01-02T10:00:00+01:00,https://example.org/3,c.jpg\n",
			"observations.csv": "observationID,deploymentID,mediaID,eventStart,eventEnd,observationLevel,observationType,scientificName,count,classificationMethod\n" +
				"1,d,,2026-01-01T09:00:00Z,2026-01-01T09:00:01Z,event,animal,Vulpes vulpes,1,human\n2,d,2,,,media,blank,,,human\n3,d,3,,,media,animal,Meles meles,1,machine\n",
		}, "b.jpg species:blank; a.jpg count:1 species:Vulpes vulpes"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := writeTree(t, c.files)
			var zipped bytes.Buffer
			archive := zip.NewWriter(&zipped)
			for _, name := range slices.Sorted(maps.Keys(c.files)) {
				expect.Must(io.WriteString(expect.Must(archive.Create("outer/"+name))(t), c.files[name]))(t)
			}
			expect.Must(0, archive.Close())(t)
			folder := folderOf("a.jpg", "b.jpg", "c.jpg")
			wantOutcome(t, folder.outcome(Read(dir, ReadOptions{})), c.want)
			wantOutcome(t, folder.outcome(Parse(zipped.Bytes(), ReadOptions{})), c.want)
		})
	}
}

func TestStructureSurvivesARoundTrip(t *testing.T) {
	for _, text := range []string{
		"scorer,labeler,labeler,labeler,labeler,labeler,labeler\nindividuals,m_1,m_1,m2,m2,single,single\nbodyparts,left_ear,left_ear,left_ear,left_ear,m2_bowl,m2_bowl\ncoords,x,y,x,y,x,y\na.png,1,2,3,4,5,6\n",
		"scorer,labeler,labeler\nindividuals,m1,m1\nbodyparts,nose,nose\ncoords,x,y\na.png,1,2\n",
		"scorer,labeler,labeler,labeler,labeler\nbodyparts,left_ear,left_ear,right_ear,right_ear\ncoords,x,y,x,y\na.png,1,2,3,4\n",
	} {
		expect.Text(t, rewrite(t, mustParse(t, text, ReadOptions{}), formatDeepLabCut), text)
	}
	const timelapse = "File,RelativePath,Species,Count\na.jpg,s1\\01,fox,2\nb.jpg,,deer,1\n"
	expect.Text(t, rewrite(t, mustParse(t, timelapse, ReadOptions{}), formatTimelapse), timelapse)

	twoKinds := mustParse(t, `{"images":[{"id":1,"file_name":"a.jpg"}],"annotations":[{"image_id":1,"category_id":2,"keypoints":[10,20,2]}],
		"categories":[{"id":1,"name":"cat","keypoints":["nose"]},{"id":2,"name":"dog","keypoints":["nose"]}]}`, ReadOptions{})
	for _, format := range []string{formatCOCO, formatYOLOPose, formatCVAT} {
		back := folderOf("a.jpg").outcome(Parse([]byte(rewrite(t, twoKinds, format)), ReadOptions{Known: twoKinds.Questions}))
		expect.Text(t, strings.Replace(back, "; a.jpg ", " ", 1), pick(format == formatCVAT, "a.jpg pose:map[nose:[10 20]] category:dog", "a.jpg category:dog pose:map[nose:[10 20]]"))
	}
}

func TestChangedPredictionsAreCorrections(t *testing.T) {
	const head = "file_name,s,w,unnameable,source,annotator,captured_at,s_confidence,s_source,w_sd,w_source,s_check,w_check\n"
	row := func(name, s, w string) string {
		return name + "," + s + "," + w + ",false,model,,,0.9,model,1,model,k0fa0e0e6,2.34\n"
	}
	checkCases(t, map[string]fileCase{
		"changed":    {text: head + row("a.jpg", "deer", "2.34") + row("b.jpg", "fox", "2"), want: "a.jpg s:deer; b.jpg w:2"},
		"rounded":    {text: head + row("a.jpg", "fox", "2.3") + row("b.jpg", "fox", "2.3") + row("c.jpg", "fox", "7"), want: "s1/c.jpg w:7"},
		"unnameable": {text: head + strings.Replace(row("a.jpg", "fox", "2.34"), "false", "true", 1), want: "a.jpg unnameable"},
		"named":      {text: head + "a.jpg,deer,,true,model,,,,model,,model,unnameable,unnameable\n", want: "a.jpg s:deer"},
		"filled in":  {text: head + "a.jpg,deer,2.34,false,model,,,,,1,model,,2.34\n", want: "a.jpg s:deer"},
	})
}

func TestATimelapseRowDoesNotLandOnTheFirstPageOfAStack(t *testing.T) {
	folder := folderOf("a.tif", "b.jpg").add(1, question.Part{Kind: question.Page, Frame: 1})
	file, err := Parse([]byte("File,RelativePath,species\na.tif,,fox\nb.jpg,,deer\n"), ReadOptions{})
	expect.Text(t, folder.outcome(file, err), "b.jpg species:deer; not a.tif")
}
