<?xml version="1.0" encoding="UTF-8"?>
<!-- Flattens Web of Science XML into tab-separated lines: one for each record, with the cells
     that wos_xml.py names, and one for each reference, spelt as the plain exports spell it. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="text" encoding="UTF-8"/>

  <xsl:template match="/">
    <xsl:apply-templates select="*/REC"/>
  </xsl:template>

  <xsl:template match="REC">
    <xsl:variable name="summary" select="static_data/summary"/>
    <xsl:variable name="full" select="static_data/fullrecord_metadata"/>
    <xsl:variable name="ids" select="dynamic_data/cluster_related/identifiers/identifier"/>
    <xsl:value-of select="concat(
      'REC&#9;', normalize-space(UID), '&#9;',
      $ids[@type = 'pmid']/@value, '&#9;',
      $ids[@type = 'doi' or @type = 'xref_doi']/@value, '&#9;',
      $ids[@type = 'art_no']/@value, '&#9;',
      normalize-space($summary/titles/title[@type = 'item']), '&#9;',
      normalize-space($summary/titles/title[@type = 'source']), '&#9;',
      normalize-space($summary/titles/title[@type = 'abbrev_29']), '&#9;',
      normalize-space($summary/names/name[@role = 'author']/wos_standard), '&#9;',
      $summary/pub_info/@pubyear, '&#9;',
      $summary/pub_info/@early_access_year, '&#9;',
      $summary/pub_info/@vol, '&#9;',
      $summary/pub_info/page/@begin, '&#9;',
      dynamic_data/citation_related/tc_list/silo_tc[@coll_id = 'WOS']/@local_count, '&#9;')"/>
    <xsl:apply-templates mode="list" select="$summary/doctypes/doctype"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list" select="$full/keywords/keyword"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list"
      select="$full/category_info/subjects/subject[@ascatype = 'traditional']"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list" select="$full/addresses/*/address_spec/full_address"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list"
      select="($full/reprint_addresses/* | static_data/item/reprint_contact)/address_spec/full_address"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:apply-templates mode="list"
      select="$full/addresses/*/address_spec/organizations/organization[@pref = 'Y']"/>
    <xsl:text>&#9;</xsl:text>
    <xsl:for-each select="$full/abstracts/abstract[1]/abstract_text/p">
      <xsl:value-of select="concat(normalize-space(), '&#x2029;')"/>
    </xsl:for-each>
    <xsl:text>&#10;</xsl:text>
    <xsl:apply-templates select="$full/references/reference"/>
  </xsl:template>

  <xsl:template mode="list" match="*">
    <xsl:value-of select="concat(normalize-space(), '; ')"/>
  </xsl:template>

  <xsl:template match="reference">
    <xsl:value-of select="concat('reference&#9;', normalize-space(uid), '&#9;', normalize-space(concat(
      citedAuthor, ', ', year, ', ', citedWork, ', V', volume, ', P', page, ', DOI ', doi)), '&#10;')"/>
  </xsl:template>
</xsl:stylesheet>
