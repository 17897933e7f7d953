<?xml version="1.0" encoding="UTF-8"?>
<!-- Flattens PubMed records into tab-separated lines, so that no Python runs for each element.
     The first cell says what a line is; pubmed.py names the other cells. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="text" encoding="UTF-8"/>

  <xsl:template match="/">
    <xsl:apply-templates select="*/*"/>
  </xsl:template>

  <xsl:template match="*"/>

  <xsl:template match="PubmedArticle">
    <xsl:variable name="article" select="MedlineCitation/Article"/>
    <xsl:call-template name="record">
      <xsl:with-param name="citation" select="MedlineCitation"/>
      <xsl:with-param name="article" select="$article"/>
      <xsl:with-param name="title" select="$article/ArticleTitle"/>
      <xsl:with-param name="date" select="$article/Journal/JournalIssue/PubDate"/>
      <xsl:with-param name="types" select="$article/PublicationTypeList/PublicationType"/>
      <xsl:with-param name="ids" select="PubmedData/ArticleIdList"/>
    </xsl:call-template>
    <xsl:apply-templates select="MedlineCitation/MeshHeadingList/MeshHeading"/>
    <xsl:apply-templates select="PubmedData/ReferenceList"/>
  </xsl:template>

  <xsl:template match="PubmedBookArticle">
    <xsl:call-template name="record">
      <xsl:with-param name="citation" select="BookDocument"/>
      <xsl:with-param name="article" select="BookDocument"/>
      <xsl:with-param name="title"
        select="(BookDocument/Book/BookTitle | BookDocument/ArticleTitle)[last()]"/>
      <xsl:with-param name="date" select="BookDocument/Book/PubDate"/>
      <xsl:with-param name="types" select="BookDocument/PublicationType"/>
      <xsl:with-param name="ids" select="*/ArticleIdList"/>
    </xsl:call-template>
    <xsl:apply-templates select="BookDocument/ReferenceList"/>
  </xsl:template>

  <xsl:template name="record">
    <xsl:param name="citation"/>
    <xsl:param name="article"/>
    <xsl:param name="title"/>
    <xsl:param name="date"/>
    <xsl:param name="types"/>
    <xsl:param name="ids"/>
    <xsl:variable name="author" select="$article/AuthorList[not(@Type = 'editors')]/Author[1]"/>
    <xsl:value-of select="concat(
      name(), '&#9;',
      normalize-space($citation/PMID), '&#9;',
      $citation/PMID/@Version, '&#9;',
      $citation/@Status, '&#9;',
      $citation/@IndexingMethod, '&#9;',
      normalize-space($ids/ArticleId[@IdType = 'doi']), '&#9;',
      normalize-space($article/ELocationID[@EIdType = 'doi' and not(@ValidYN = 'N')]), '&#9;',
      normalize-space($date/Year | $date/MedlineDate), '&#9;',
      normalize-space($title), '&#9;',
      normalize-space(concat($author/LastName | $author/CollectiveName, ', ', $author/Initials)), '&#9;',
      normalize-space($article/Journal/Title), '&#9;',
      normalize-space($citation/MedlineJournalInfo/MedlineTA), '&#9;',
      normalize-space($article/Journal/JournalIssue/Volume), '&#9;',
      normalize-space($article/Pagination/*), '&#9;')"/>
    <xsl:for-each select="$types">
      <xsl:value-of select="concat(normalize-space(), ';')"/>
    </xsl:for-each>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list" select="$citation/KeywordList[@Owner = 'NOTNLM']/Keyword"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list" select="$article/AuthorList/Author/AffiliationInfo/Affiliation"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list" select="$article/Abstract/AbstractText"/>
    <xsl:text>&#10;</xsl:text>
  </xsl:template>

  <xsl:template mode="list" match="*">
    <xsl:value-of select="normalize-space()"/>
    <xsl:text>&#x2029;</xsl:text>
  </xsl:template>

  <xsl:template match="DeleteCitation">
    <xsl:for-each select="PMID">
      <xsl:value-of select="concat('DeleteCitation&#9;', normalize-space(), '&#9;', @Version, '&#10;')"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="MeshHeading">
    <xsl:for-each select="*">
      <xsl:value-of select="concat(
        name(), '&#9;', @UI, '&#9;', @MajorTopicYN, '&#9;', normalize-space(), '&#10;')"/>
    </xsl:for-each>
  </xsl:template>

  <xsl:template match="ReferenceList">
    <xsl:for-each select="Reference/ArticleIdList">
      <xsl:value-of select="concat(
        'Reference&#9;',
        normalize-space(ArticleId[@IdType = 'pubmed' or not(@IdType)]), '&#9;',
        normalize-space(ArticleId[@IdType = 'doi']), '&#10;')"/>
    </xsl:for-each>
    <xsl:apply-templates select="ReferenceList"/>
  </xsl:template>
</xsl:stylesheet>
