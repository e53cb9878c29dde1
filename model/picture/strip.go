package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// Private returns an image with its pixels untouched, and of its metadata only
// what is needed to show them. A location can hide in Exif, XMP, IPTC, a
// thumbnail or an appended video, so whatever isn't known to be needed goes.
func Private(data []byte) []byte {
	stripped, _ := strip(data)
	return stripped
}

func strip(data []byte) (stripped []byte, orientation int) {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xd8")):
		return stripJPEG(data)
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return stripPNG(data)
	case bytes.HasPrefix(data, []byte("RIFF")):
		return stripWebP(data)
	case bytes.HasPrefix(data, []byte("GIF8")):
		return stripGIF(data), 0
	}
	return stripSVG(data), 0
}

// cutter takes pieces off the front of a file, and gives short ones where it is cut off.
type cutter struct{ rest []byte }

func (c *cutter) take(n int) []byte {
	piece := c.rest[:max(0, min(n, len(c.rest)))]
	c.rest = c.rest[len(piece):]
	return piece
}

const exifHeader = "Exif\x00\x00"

// orientationIn reads the one Exif tag that is kept.
func orientationIn(tiff []byte) int {
	tiff = bytes.TrimPrefix(tiff, []byte(exifHeader))
	if len(tiff) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	c := cutter{tiff}
	c.take(int(order.Uint32(tiff[4:])))
	if count := c.take(2); len(count) == 2 {
		for range order.Uint16(count) {
			if entry := c.take(12); len(entry) == 12 && order.Uint16(entry) == 0x0112 {
				return int(order.Uint16(entry[8:]))
			}
		}
	}
	return 0
}

// exifOf returns Exif data whose only tag is the orientation.
func exifOf(orientation int) []byte {
	return []byte{
		'M', 'M', 0, 42, 0, 0, 0, 8, // a big-endian TIFF header
		0, 1, // one tag
		0x01, 0x12, 0, 3, 0, 0, 0, 1, 0, byte(orientation), 0, 0, // the orientation, as one short
		0, 0, 0, 0, // no further directory
	}
}

func stripJPEG(data []byte) (out []byte, orientation int) {
	c := cutter{data}
	out = append(out, c.take(2)...)
	for len(c.rest) >= 2 {
		if !startsJPEGSegment(c.rest) { // image data, which is copied up to the next FF
			out = append(out, c.take(1+max(0, bytes.IndexByte(c.rest[1:], 0xff)))...)
			continue
		}
		if c.rest[1] == 0xd9 || len(c.rest) < 4 {
			break
		}
		segment := c.take(2 + max(2, int(binary.BigEndian.Uint16(c.rest[2:]))))
		marker, content := segment[1], segment[4:]
		has := func(name string) bool { return bytes.HasPrefix(content, []byte(name)) }
		switch {
		case marker == 0xe1 && has(exifHeader) && orientation == 0:
			orientation = orientationIn(content)
			if orientation > 1 {
				exif := append([]byte(exifHeader), exifOf(orientation)...)
				out = append(append(out, 0xff, 0xe1, 0, byte(len(exif)+2)), exif...)
			}
		case marker < 0xe0, // the image itself; the rest say how to read its colours
			marker == 0xe0 && has("JFIF\x00"),
			marker == 0xe2 && has("ICC_PROFILE"),
			marker == 0xee && has("Adobe"):
			out = append(out, segment...)
		}
	}
	return append(out, 0xff, 0xd9), orientation
}

// startsJPEGSegment reports whether data begins with FF and a marker that a scan can't hold.
func startsJPEGSegment(data []byte) bool {
	marker := data[1]
	standsAlone := 0xd0 <= marker && marker <= 0xd8
	return data[0] == 0xff && marker != 0 && marker != 0xff && !standsAlone
}

// pngChunks are those that are needed to show an image.
var pngChunks = []string{
	"IHDR", "PLTE", "IDAT", "IEND", "tRNS", "gAMA", "cHRM", "sRGB",
	"iCCP", "cICP", "sBIT", "bKGD", "pHYs", "acTL", "fcTL", "fdAT",
}

func stripPNG(data []byte) (out []byte, orientation int) {
	c := cutter{data}
	out = append(out, c.take(8)...)
	for name := ""; len(c.rest) >= 12 && name != "IEND"; {
		chunk := c.take(12 + int(binary.BigEndian.Uint32(c.rest)))
		name = string(chunk[4:8])
		if slices.Contains(pngChunks, name) {
			out = append(out, chunk...)
		} else if name == "eXIf" {
			orientation = orientationIn(chunk[8:])
			exif := append([]byte(name), exifOf(orientation)...)
			out = append(binary.BigEndian.AppendUint32(out, uint32(len(exif)-4)), exif...)
			out = binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(exif))
		}
	}
	return out, orientation
}

func stripWebP(data []byte) (out []byte, orientation int) {
	c := cutter{data}
	out = append(out, c.take(12)...)
	if len(out) < 12 {
		return out, 0
	}
	for len(c.rest) >= 8 {
		size := int(binary.LittleEndian.Uint32(c.rest[4:]))
		chunk := c.take(8 + size + size%2)
		switch name := string(chunk[:4]); name {
		case "VP8X":
			out = append(out, chunk...)
			if len(chunk) > 8 {
				out[len(out)-len(chunk)+8] &^= 0x04 // there is no XMP any more
			}
		case "VP8 ", "VP8L", "ALPH", "ANIM", "ANMF", "ICCP":
			out = append(out, chunk...)
		case "EXIF":
			orientation = orientationIn(chunk[8:])
			exif := exifOf(orientation)
			out = append(binary.LittleEndian.AppendUint32(append(out, name...), uint32(len(exif))), exif...)
		}
	}
	binary.LittleEndian.PutUint32(out[4:], uint32(len(out)-8))
	return out, orientation
}

func stripGIF(data []byte) (out []byte) {
	const (
		imageStart     = ','
		extensionStart = '!'
		graphicControl = 0xf9
	)
	c := cutter{data}
	out = append(out, c.takeGIFDescriptor(13, 10)...)
	for len(c.rest) > 1 && (c.rest[0] == imageStart || c.rest[0] == extensionStart) {
		if c.rest[0] == imageStart {
			out = append(out, c.takeGIFDescriptor(10, 9)...)
			out = append(out, c.takeGIFBlocks(1)...)
			continue
		}
		// An animation needs the timing of its frames, and how often it loops.
		extension := c.takeGIFBlocks(2)
		if extension[1] == graphicControl || bytes.HasPrefix(extension[2:], []byte("\x0bNETSCAPE")) {
			out = append(out, extension...)
		}
	}
	return append(out, ';')
}

// takeGIFDescriptor takes a descriptor, and the table of colours that its flags announce.
func (c *cutter) takeGIFDescriptor(size, flagsAt int) []byte {
	if len(c.rest) > flagsAt && c.rest[flagsAt]&0x80 != 0 {
		size += 6 << (c.rest[flagsAt] & 7)
	}
	return c.take(size)
}

// takeGIFBlocks takes a header, and the blocks that follow it up to an empty one. Each begins with its length.
func (c *cutter) takeGIFBlocks(headerSize int) []byte {
	from := c.rest
	c.take(headerSize)
	for len(c.rest) > 0 {
		block := c.take(1 + int(c.rest[0]))
		if len(block) <= 1 {
			break
		}
	}
	return from[:len(from)-len(c.rest)]
}

func stripSVG(data []byte) []byte {
	before, rest, found := bytes.Cut(data, []byte("<metadata"))
	if _, after, closed := bytes.Cut(rest, []byte("</metadata>")); found && closed {
		return slices.Concat(before, after)
	}
	return data
}
