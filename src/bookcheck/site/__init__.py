"""The site: the snapshot, rendering, the preview, the review and the PDF."""
