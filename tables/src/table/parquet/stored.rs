//! A column as its Parquet file holds it, so that a copy keeps its type and every bit of its values.

use std::io::Cursor;
use std::sync::Arc;

use polars_arrow::datatypes::Field;
use polars_parquet::parquet::encoding::hybrid_rle::HybridRleDecoder;
use polars_parquet::parquet::error::ParquetResult;
use polars_parquet::parquet::page::{CompressedPage, split_buffer};
use polars_parquet::parquet::read::PageMetaData;
use polars_parquet::parquet::read::levels::get_bit_width;
use polars_parquet::read::{
    BasicDecompressor, ColumnChunkMetadata, CompressedDataPage, DataPageHeader, PageReader,
    ParquetType, PhysicalType,
};

#[derive(Clone, Debug)]
pub(in crate::table) struct Stored {
    pub(super) kind: ParquetType,
    /// What Arrow's readers add to the Parquet type: a time zone's name, a duration's unit, categories.
    pub(super) described: Option<Field>,
    /// Each row group's number of rows, and its chunk for each leaf of the type.
    pub(super) groups: Vec<(usize, Vec<Chunk>)>,
}

impl Stored {
    /// A column's parts end to end, if all have one type.
    pub fn joined<'a>(mut parts: impl Iterator<Item = Option<&'a Self>>) -> Option<Self> {
        let first = parts.next()??.clone();
        parts.try_fold(first, |mut whole, part| {
            let part = part.filter(|part| part.kind == whole.kind)?;
            whole.groups.extend_from_slice(&part.groups);
            Some(whole)
        })
    }

    /// Whether it holds 32-bit floats.
    pub fn is_single(&self) -> bool {
        matches!(&self.kind, ParquetType::PrimitiveType(leaf) if leaf.physical_type == PhysicalType::Float)
    }
}

/// Pages, still encoded and compressed.
#[derive(Clone, Debug)]
pub(super) struct Chunk {
    bytes: Arc<[u8]>,
    pub about: PageMetaData,
}

impl Chunk {
    pub fn new(file: &[u8], chunk: &ColumnChunkMetadata) -> Self {
        let span = chunk.byte_range();
        let bytes = file.get(span.start as usize..span.end as usize);
        Self {
            bytes: bytes.unwrap_or_default().into(),
            about: chunk.into(),
        }
    }

    pub fn pages(&self) -> PageReader {
        /// What a page's header may take in memory, beyond its bytes in the file.
        const HEADER_ROOM: usize = 1 << 20;
        let limit = self.bytes.len() + HEADER_ROOM;
        let bytes = Cursor::new(self.bytes.to_vec().into());
        PageReader::new_with_page_meta(bytes, self.about.clone(), Vec::new(), limit)
    }

    /// The pages, ready to be written to another file.
    pub fn copy(&self) -> ParquetResult<Vec<CompressedPage>> {
        let mut nested_rows = self.nested_rows()?.into_iter();
        let copy = |page| {
            let CompressedPage::Data(mut page) = page else {
                return page;
            };
            // The writer would merge statistics, and orders some types wrongly.
            let mut header = page.header().clone();
            match &mut header {
                DataPageHeader::V1(header) => header.statistics = None,
                DataPageHeader::V2(header) => header.statistics = None,
            }
            CompressedPage::Data(CompressedDataPage::new(
                header,
                page.slice_mut().clone(),
                page.compression(),
                page.uncompressed_size(),
                self.about.descriptor.clone(),
                nested_rows.next().unwrap_or(page.num_values()),
            ))
        };
        let pages = self.pages().collect::<ParquetResult<Vec<_>>>()?;
        Ok(pages.into_iter().map(copy).collect())
    }

    /// The rows in each data page of a list. In other columns, each value is a row.
    fn nested_rows(&self) -> ParquetResult<Vec<usize>> {
        let mut rows = Vec::new();
        let depth = self.about.descriptor.max_rep_level;
        if depth > 0 {
            let mut pages = BasicDecompressor::new(self.pages(), Vec::new());
            pages.read_dict_page()?;
            while let Some(page) = pages.next() {
                let page = page?.decompress(&mut pages)?;
                let levels = split_buffer(&page)?.rep;
                let levels = HybridRleDecoder::new(levels, get_bit_width(depth), page.num_values());
                rows.push(
                    levels
                        .collect()?
                        .iter()
                        .filter(|&&level| level == 0)
                        .count(),
                );
            }
        }
        Ok(rows)
    }
}
