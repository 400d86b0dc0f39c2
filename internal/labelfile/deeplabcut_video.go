package labelfile

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"labeler/internal/imagefile"
	"labeler/internal/question"
)

// The formats that hold every frame of a video, which only predictions have.
const (
	formatTracks = "deeplabcut-tracks"
	formatVideo  = "video"
)

// TrackFormats lists the formats that predict has for videos, besides those of Formats.
func TrackFormats() []Format {
	return []Format{{
		Name: formatTracks, FileName: "tracks.zip", ContentType: zipType, Binary: true, Predictions: true,
		Holds: question.Landmarks, OneQuestion: true, writeFiles: writeTracks, check: needVideos,
	}, {
		Name: formatVideo, FileName: "tracked.mp4", ContentType: "video/mp4", Binary: true, Predictions: true,
		Holds: question.Landmarks, check: needOneVideo, write: func(c *Content, w io.Writer) error { return c.Draw(w) },
	}}
}

// PredictionFormatFor is FormatFor, with TrackFormats too.
func PredictionFormatFor(name, out string) (Format, error) {
	if name == "" && strings.EqualFold(path.Ext(out), ".mp4") {
		name = formatVideo
	}
	for _, format := range TrackFormats() {
		if format.Name == name {
			return format, nil
		}
	}
	return FormatFor(name, out)
}

// ForSeveralVideos returns the format to use where a folder can be written: DeepLabCut has a file for each video.
func (f Format) ForSeveralVideos() Format {
	return pick(f.Name == formatDeepLabCut, TrackFormats()[0], f)
}

func needVideos(c *Content, _ int) error {
	if len(c.Videos) == 0 {
		return question.Invalidf("format", "%s holds the frames of videos, and there are none", formatTracks)
	}
	return nil
}

func needOneVideo(c *Content, files int) error {
	if len(c.Videos) != 1 || files != 1 {
		return question.Invalidf("format", "points are drawn on one video at a time: name its file")
	}
	return nil
}

func checkDeepLabCut(c *Content, files int) error {
	if c.EveryFrame && len(c.Videos) > 0 && files > 1 {
		return question.Invalidf("out", "DeepLabCut has a file for each video: name one video, or a new folder with --out")
	}
	return nil
}

// NamesVideos reports whether the format needs Content.Videos.
func (f Format) NamesVideos() bool { return strings.HasPrefix(f.Name, formatDeepLabCut) }

// VideosIn lists the paths of a folder's videos.
func VideosIn(folder Folder) (videos []string) {
	for file := range folder.Files() {
		if imagefile.KindOf(file.Path) == imagefile.Video {
			videos = append(videos, file.Path)
		}
	}
	return videos
}

// dlcNames gives each video the name of its folder in labeled-data. That is its
// own name without the extension, unless another video has that too.
func dlcNames(videos []string) map[string]string {
	uses := map[string]int{}
	for _, video := range videos {
		uses[strings.ToLower(stem(path.Base(video)))]++
	}
	names := map[string]string{}
	for _, video := range videos {
		if names[video] = stem(path.Base(video)); uses[strings.ToLower(names[video])] > 1 {
			names[video] = strings.NewReplacer("_", "__", "/", "_", ".", "_.").Replace(video)
		}
	}
	return names
}

// dlcImageNamer returns a function that gives an entry's path from the root of a DeepLabCut project.
func dlcImageNamer(c *Content) func(*Entry) string {
	names := dlcNames(c.Videos)
	prefix := dlcPrefix(c.Location)
	return func(e *Entry) string {
		if e.Image.Kind == question.Frame && !e.Image.IsBox() {
			return fmt.Sprintf("%s/%s/img%04d.png", dlcFolder, cmp.Or(names[e.Path], stem(path.Base(e.Path))), e.Image.Frame)
		}
		return prefix + e.Path + e.Image.Suffix()
	}
}

// dlcCopyPath says where an image's copy lies in a DeepLabCut project, which has exactly one level of folders.
func dlcCopyPath(image string) string {
	folder, file := path.Split(strings.TrimPrefix(image, dlcFolder+"/"))
	return path.Join(dlcFolder, cmp.Or(strings.ReplaceAll(strings.TrimSuffix(folder, "/"), "/", "_"), "images"), file)
}

// writeLabeledData stores each labelled image, and beside those of each folder their table.
func writeLabeledData(c *Content, store storeFile) error {
	name := dlcImageNamer(c)
	prefix := dlcPrefix(c.Location)
	tables := map[string]*dlcTable{}
	copied := map[string]string{}
	err := c.Entries(func(e *Entry) error {
		answer, source := e.answer(c.Questions[0].ID)
		if source == "" || LeavesCellsEmpty(answer.Answer) {
			return nil
		}
		image := name(e)
		if e.Image.Kind != question.Frame || e.Image.IsBox() {
			image = dlcCopyPath(prefix + e.copyName())
		}
		if other, taken := copied[image]; taken {
			return question.Errorf(question.Conflict, "%s and %s would both become %s; rename one of their folders", other, e.Path, image)
		}
		copied[image] = e.Path
		content, err := c.ReadImage(e)
		if err != nil {
			return question.Errorf(question.Unavailable, "%s could not be copied: %v", e.Path, err)
		}
		if tables[path.Dir(image)] == nil {
			tables[path.Dir(image)] = newDLCTable(c, new(bytes.Buffer))
		}
		return cmp.Or(store(image, content), tables[path.Dir(image)].add(image, e))
	})
	for _, folder := range slices.Sorted(maps.Keys(tables)) {
		if err == nil {
			err = tables[folder].store(folder+"/CollectedData_"+folderName(tables[folder].scorer)+".csv", store)
		}
	}
	return err
}

// writeTracks stores an analysis file for each video, named as DeepLabCut names its own.
func writeTracks(c *Content, store storeFile) error {
	names := dlcNames(c.Videos)
	var table *dlcTable
	var video string
	finish := func() error {
		if table == nil {
			return nil
		}
		return table.store(names[video]+"DLC_"+dlcTeam+".csv", store)
	}
	err := c.Entries(func(e *Entry) error {
		if e.Image.Kind != question.Frame {
			return nil
		}
		if e.Path != video {
			if err := finish(); err != nil {
				return err
			}
			video = e.Path
			table = newDLCTable(c, new(bytes.Buffer))
		}
		return table.add(strconv.Itoa(e.Image.Frame), e)
	})
	if err != nil {
		return err
	}
	return finish()
}

// dlcTables lists the label files of a DeepLabCut project, or of its labeled-data.
func (s dataset) dlcTables() []string {
	return slices.DeleteFunc(s.labelFiles(), func(name string) bool {
		return !strings.HasPrefix(path.Base(name), "CollectedData") || path.Ext(name) != ".csv"
	})
}

func readLabeledData(b *builder, set dataset) error {
	for _, name := range set.dlcTables() {
		t, err := set.table(name)
		if err != nil {
			return err
		}
		if err := readDeepLabCut(b, t); err != nil {
			return invalid("%s: %v", name, err)
		}
	}
	return nil
}

var dlcFrame = regexp.MustCompile(`(?i)(?:^|/)([^/]+)/img(\d{1,9})\.png$`)

// readFrameNames turns rows about DeepLabCut's extracted frames into rows about their video, unless the images are there too.
func (f *File) readFrameNames(paths []string) {
	videos := slices.DeleteFunc(slices.Clone(paths), func(file string) bool { return imagefile.KindOf(file) != imagefile.Video })
	if len(videos) == 0 {
		return
	}
	extracted := map[string]bool{}
	for _, file := range paths {
		extracted[strings.ToLower(strings.TrimPrefix(dlcFrame.FindString(file), "/"))] = true
	}
	byName := map[string]string{}
	for video, name := range dlcNames(videos) {
		byName[strings.ToLower(name)] = video
	}
	for i := range f.Rows {
		row := &f.Rows[i]
		match := dlcFrame.FindStringSubmatch(cleanPath(row.Path))
		if match == nil || row.frame != nil || extracted[strings.ToLower(strings.TrimPrefix(match[0], "/"))] {
			continue
		}
		if video, found := byName[strings.ToLower(match[1])]; found {
			frame, _ := strconv.Atoi(match[2]) // It has at most nine digits.
			row.Path = video
			row.frame = &frame
		}
	}
}

// addFrames makes items of the frames that rows label, which a video's sample may lack.
func (f *File) addFrames(ctx context.Context, folder Folder, sourceOf func(row int) question.ImageID) error {
	wanted := map[question.ImageID][]int{}
	for i, row := range f.Rows {
		if source := sourceOf(i); source != 0 && row.frame != nil && !row.Empty() {
			wanted[source] = append(wanted[source], *row.frame)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(wanted)) {
		if image, _ := folder.Image(source); imagefile.KindOf(image.Path) != imagefile.Video {
			continue
		}
		count, err := folder.FrameCount(ctx, source)
		if numbers := slices.DeleteFunc(wanted[source], func(n int) bool { return n < 0 || n >= count }); len(numbers) > 0 {
			_, err = folder.AddFrames(ctx, source, numbers...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
