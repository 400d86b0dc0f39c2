// Package static embeds the style sheets and scripts that the pages load.
package static

import "embed"

// Files holds everything served under /static/.
//
//go:embed css img js vendor
var Files embed.FS
