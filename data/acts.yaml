# Acts that are recognised by name, whether they are loaded or not. An act that is not listed
# loads and is cited all the same: by its number, its date or the words of its title.
#
# A code is found by `name`, `title` and `aliases`, in any grammatical case, with or without «РФ».
#   acts      the separately adopted parts, in order, with their first and last numbers
#   earlier   repealed codes of the same name. They are named with their year
#   repealed  no code of this name is in force
#   homonym   the abbreviation has another everyday meaning (УК, ЖК), so alone it names no act
codes:
  - name: Конституция РФ
    title: Конституция Российской Федерации
    kind: konst
    acts: [{adopted: 1993-12-12}]
  - name: ГК РФ
    title: Гражданский кодекс Российской Федерации
    acts:
      - {adopted: 1994-11-30, number: 51-ФЗ, articles: [1, 453], sections: [1, 3], chapters: [1, 29]}
      - {adopted: 1996-01-26, number: 14-ФЗ, articles: [454, 1109], sections: [4, 4], chapters: [30, 60]}
      - {adopted: 2001-11-26, number: 146-ФЗ, articles: [1110, 1224], sections: [5, 6], chapters: [61, 68]}
      - {adopted: 2006-12-18, number: 230-ФЗ, articles: [1225, 1551], sections: [7, 7], chapters: [69, 77]}
  - name: НК РФ
    title: Налоговый кодекс Российской Федерации
    acts:
      - {adopted: 1998-07-31, number: 146-ФЗ, articles: [1, 142], sections: [1, 7], chapters: [1, 20]}
      - {adopted: 2000-08-05, number: 117-ФЗ, articles: [143], sections: [8], chapters: [21]}
  - name: ТК РФ
    title: Трудовой кодекс Российской Федерации
    acts: [{adopted: 2001-12-30, number: 197-ФЗ}]
  - name: КоАП РФ
    title: Кодекс Российской Федерации об административных правонарушениях
    aliases: [КРФоАП, КРФобАП, Административный кодекс]
    acts: [{adopted: 2001-12-30, number: 195-ФЗ}]
  - name: УК РФ
    title: Уголовный кодекс Российской Федерации
    homonym: true
    acts: [{adopted: 1996-06-13, number: 63-ФЗ}]
  - name: УПК РФ
    title: Уголовно-процессуальный кодекс Российской Федерации
    acts: [{adopted: 2001-12-18, number: 174-ФЗ}]
  - name: УИК РФ
    title: Уголовно-исполнительный кодекс Российской Федерации
    homonym: true
    acts: [{adopted: 1997-01-08, number: 1-ФЗ}]
  - name: ГПК РФ
    title: Гражданский процессуальный кодекс Российской Федерации
    aliases: [Гражданско-процессуальный кодекс]
    acts: [{adopted: 2002-11-14, number: 138-ФЗ}]
  - name: АПК РФ
    title: Арбитражный процессуальный кодекс Российской Федерации
    aliases: [Арбитражно-процессуальный кодекс]
    homonym: true
    acts: [{adopted: 2002-07-24, number: 95-ФЗ}]
    earlier: [{adopted: 1992-03-05, number: 2447-1}, {adopted: 1995-05-05, number: 70-ФЗ}]
  - name: КАС РФ
    title: Кодекс административного судопроизводства Российской Федерации
    acts: [{adopted: 2015-03-08, number: 21-ФЗ}]
  - name: СК РФ
    title: Семейный кодекс Российской Федерации
    homonym: true
    acts: [{adopted: 1995-12-29, number: 223-ФЗ}]
  - name: ЖК РФ
    title: Жилищный кодекс Российской Федерации
    homonym: true
    acts: [{adopted: 2004-12-29, number: 188-ФЗ}]
  - name: ЗК РФ
    title: Земельный кодекс Российской Федерации
    acts: [{adopted: 2001-10-25, number: 136-ФЗ}]
  - name: ГрК РФ
    title: Градостроительный кодекс Российской Федерации
    aliases: [ГсК, ГрадК]
    acts: [{adopted: 2004-12-29, number: 190-ФЗ}]
    earlier: [{adopted: 1998-05-07, number: 73-ФЗ}]
  - name: БК РФ
    title: Бюджетный кодекс Российской Федерации
    homonym: true
    acts: [{adopted: 1998-07-31, number: 145-ФЗ}]
  - name: ЛК РФ
    title: Лесной кодекс Российской Федерации
    homonym: true
    acts: [{adopted: 2006-12-04, number: 200-ФЗ}]
    earlier: [{adopted: 1997-01-29, number: 22-ФЗ}]
  - name: ВК РФ
    title: Водный кодекс Российской Федерации
    homonym: true
    acts: [{adopted: 2006-06-03, number: 74-ФЗ}]
    earlier: [{adopted: 1995-11-16, number: 167-ФЗ}]
  - name: ВзК РФ
    title: Воздушный кодекс Российской Федерации
    acts: [{adopted: 1997-03-19, number: 60-ФЗ}]
  - name: КТМ РФ
    title: Кодекс торгового мореплавания Российской Федерации
    acts: [{adopted: 1999-04-30, number: 81-ФЗ}]
  - name: КВВТ РФ
    title: Кодекс внутреннего водного транспорта Российской Федерации
    acts: [{adopted: 2001-03-07, number: 24-ФЗ}]

  - name: ТмК РФ
    title: Таможенный кодекс Российской Федерации
    repealed: true
    earlier: [{adopted: 1993-06-18, number: 5221-1}, {adopted: 2003-05-28, number: 61-ФЗ}]
  - name: ГК РСФСР
    title: Гражданский кодекс РСФСР
    repealed: true
    acts: [{adopted: 1964-06-11}]
  - name: ГПК РСФСР
    title: Гражданский процессуальный кодекс РСФСР
    repealed: true
    acts: [{adopted: 1964-06-11}]
  - name: УК РСФСР
    title: Уголовный кодекс РСФСР
    repealed: true
    acts: [{adopted: 1960-10-27}]
  - name: УПК РСФСР
    title: Уголовно-процессуальный кодекс РСФСР
    repealed: true
    acts: [{adopted: 1960-10-27}]
  - name: ИТК РСФСР
    title: Исправительно-трудовой кодекс РСФСР
    repealed: true
    homonym: true
    acts: [{adopted: 1970-12-18}]
  - name: КЗоТ РСФСР
    title: Кодекс законов о труде РСФСР
    repealed: true
    acts: [{adopted: 1971-12-09}]
  - name: КоБС РСФСР
    title: Кодекс о браке и семье РСФСР
    repealed: true
    acts: [{adopted: 1969-07-30}]
  - name: КоАП РСФСР
    title: Кодекс РСФСР об административных правонарушениях
    repealed: true
    acts: [{adopted: 1984-06-20}]
  - name: ЖК РСФСР
    title: Жилищный кодекс РСФСР
    repealed: true
    acts: [{adopted: 1983-06-24}]
  - name: ВК РСФСР
    title: Водный кодекс РСФСР
    repealed: true
    acts: [{adopted: 1972-06-30}]
  - name: ЗК РСФСР
    title: Земельный кодекс РСФСР
    repealed: true
    earlier: [{adopted: 1970-07-01}, {adopted: 1991-04-25, number: 1103-1}]

# A law is found by «закон» and its title or one of `about`, and by `aliases` alone.
laws:
  - number: 152-ФЗ
    adopted: 2006-07-27
    title: О персональных данных
    about: [о защите персональных данных, о ПДн, о ПД, о персданных]
  - number: 149-ФЗ
    adopted: 2006-07-27
    title: Об информации, информационных технологиях и о защите информации
    about: [об информации, о защите информации, "об информации, информационных технологиях и защите информации"]
  - {number: 63-ФЗ, adopted: 2011-04-06, title: Об электронной подписи, about: [об ЭП]}
  - {number: 98-ФЗ, adopted: 2004-07-29, title: О коммерческой тайне}
  - {number: 5485-1, adopted: 1993-07-21, title: О государственной тайне, about: [о гостайне]}
  - number: 187-ФЗ
    adopted: 2017-07-26
    title: О безопасности критической информационной инфраструктуры Российской Федерации
    about: [о КИИ, о безопасности КИИ]
  - {number: 126-ФЗ, adopted: 2003-07-07, title: О связи}
  - {number: 38-ФЗ, adopted: 2006-03-13, title: О рекламе}
  - {number: 2124-1, adopted: 1991-12-27, title: О средствах массовой информации, about: [о СМИ]}
  - number: 2300-1
    adopted: 1992-02-07
    title: О защите прав потребителей
    about: [о правах потребителей, о ЗПП]
    aliases: [ЗоЗПП, ЗЗПП]
  - number: 79-ФЗ
    adopted: 2004-07-27
    title: О государственной гражданской службе Российской Федерации
    about: [о гражданской службе, о госслужбе]
  - {number: 25-ФЗ, adopted: 2007-03-02, title: О муниципальной службе в Российской Федерации}
  - {number: 273-ФЗ, adopted: 2008-12-25, title: О противодействии коррупции}
  - {number: 273-ФЗ, adopted: 2012-12-29, title: Об образовании в Российской Федерации}
  - {number: 14-ФЗ, adopted: 1998-02-08, title: Об обществах с ограниченной ответственностью, about: [об ООО]}
  - {number: 208-ФЗ, adopted: 1995-12-26, title: Об акционерных обществах, about: [об АО]}
  - {number: 7-ФЗ, adopted: 1996-01-12, title: О некоммерческих организациях, about: [об НКО]}
  - number: 129-ФЗ
    adopted: 2001-08-08
    title: О государственной регистрации юридических лиц и индивидуальных предпринимателей
    about: [о государственной регистрации юридических лиц, о регистрации юридических лиц]
  - {number: 127-ФЗ, adopted: 2002-10-26, title: О несостоятельности (банкротстве), about: [о банкротстве, о несостоятельности]}
  - {number: 135-ФЗ, adopted: 2006-07-26, title: О защите конкуренции, about: [о конкуренции]}
  - number: 44-ФЗ
    adopted: 2013-04-05
    title: О контрактной системе в сфере закупок товаров, работ, услуг для обеспечения государственных и муниципальных нужд
    about: [о контрактной системе, о госзакупках]
  - number: 223-ФЗ
    adopted: 2011-07-18
    title: О закупках товаров, работ, услуг отдельными видами юридических лиц
  - {number: 402-ФЗ, adopted: 2011-12-06, title: О бухгалтерском учете, about: [о бухучете]}
  - {number: 395-1, adopted: 1990-12-02, title: О банках и банковской деятельности, about: [о банках]}
  - {number: 161-ФЗ, adopted: 2011-06-27, title: О национальной платежной системе, about: [о НПС]}
  - {number: 353-ФЗ, adopted: 2013-12-21, title: О потребительском кредите (займе), about: [о потребительском кредите]}
  - {number: 39-ФЗ, adopted: 1996-04-22, title: О рынке ценных бумаг}
  - number: 115-ФЗ
    adopted: 2001-08-07
    title: О противодействии легализации (отмыванию) доходов, полученных преступным путем, и финансированию терроризма
    about: [о ПОД/ФТ]
    aliases: [антиотмывочный закон]
  - {number: 115-ФЗ, adopted: 2002-07-25, title: О правовом положении иностранных граждан в Российской Федерации}
  - {number: 218-ФЗ, adopted: 2015-07-13, title: О государственной регистрации недвижимости, about: [о регистрации недвижимости]}
  - {number: 102-ФЗ, adopted: 1998-07-16, title: Об ипотеке (залоге недвижимости), about: [об ипотеке]}
  - number: 214-ФЗ
    adopted: 2004-12-30
    title: Об участии в долевом строительстве многоквартирных домов и иных объектов недвижимости и о внесении изменений в некоторые законодательные акты Российской Федерации
    about: [о долевом строительстве, об участии в долевом строительстве]
  - number: 40-ФЗ
    adopted: 2002-04-25
    title: Об обязательном страховании гражданской ответственности владельцев транспортных средств
    about: [об ОСАГО]
  - {number: 229-ФЗ, adopted: 2007-10-02, title: Об исполнительном производстве}
  - {number: 99-ФЗ, adopted: 2011-05-04, title: О лицензировании отдельных видов деятельности, about: [о лицензировании]}
  - number: 59-ФЗ
    adopted: 2006-05-02
    title: О порядке рассмотрения обращений граждан Российской Федерации
    about: [об обращениях граждан]
  - number: 210-ФЗ
    adopted: 2010-07-27
    title: Об организации предоставления государственных и муниципальных услуг
    about: [о госуслугах]
  - number: 248-ФЗ
    adopted: 2020-07-31
    title: О государственном контроле (надзоре) и муниципальном контроле в Российской Федерации
  - number: 323-ФЗ
    adopted: 2011-11-21
    title: Об основах охраны здоровья граждан в Российской Федерации
    about: [об основах охраны здоровья]
  - {number: 426-ФЗ, adopted: 2013-12-28, title: О специальной оценке условий труда, about: [о СОУТ, о спецоценке]}
  - {number: 400-ФЗ, adopted: 2013-12-28, title: О страховых пенсиях}
  - {number: 3-ФЗ, adopted: 2011-02-07, title: О полиции}
  - {number: 2202-1, adopted: 1992-01-17, title: О прокуратуре Российской Федерации}
  - number: 63-ФЗ
    adopted: 2002-05-31
    title: Об адвокатской деятельности и адвокатуре в Российской Федерации
    about: [об адвокатуре, об адвокатской деятельности]
  - {number: 125-ФЗ, adopted: 2004-10-22, title: Об архивном деле в Российской Федерации}
  - {number: 7-ФЗ, adopted: 2002-01-10, title: Об охране окружающей среды}
  - {number: 1-ФКЗ, adopted: 1994-07-21, title: О Конституционном Суде Российской Федерации}

# Rules that lawyers cite by name, and the government decree that approves them.
#   annex  how the title of the decree's annex begins
#   name   as it is printed in a citation
rules:
  - adopted: 1993-10-23
    number: "1090"
    title: О Правилах дорожного движения
    annexes:
      - {annex: Правила, name: ПДД РФ, aliases: [Правила дорожного движения]}
      - annex: Основные
        aliases:
          - Основные положения по допуску транспортных средств к эксплуатации
          - Основные положения по допуску транспортных средств к эксплуатации и обязанности должностных лиц по обеспечению безопасности дорожного движения
