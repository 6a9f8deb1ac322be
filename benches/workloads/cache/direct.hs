module PageCache (module Handle, PageVal (PageVal), create, find, victim, bytes, admit, touch, evict) where

import Control.Monad ((<$!>))
import Data.IORef
import Data.Int (Int32, Int64)
import qualified Data.IntMap.Strict as IntMap
import qualified Data.Set as Set
import Handle

data PageVal = PageVal {url :: !Int64, size :: !Int32, used :: !Int64}

type Page = Handle PageVal

data Use = Use !Int64 !Page
    deriving (Eq, Ord)

-- | The spec allows any time in `touch`, so the order of use is a tree and not a list.
data Pages = Pages {byUrl :: !(IntMap.IntMap Page), byUse :: !(Set.Set Use), total :: !Int32}

type PageCache = IORef Pages

create :: IO PageCache
create = newIORef (Pages IntMap.empty Set.empty 0)

find :: PageCache -> Int64 -> IO Page
find cache wanted = IntMap.findWithDefault Null (fromIntegral wanted) . byUrl <$!> readIORef cache

victim :: PageCache -> IO Page
victim cache = (\(Use _ page) -> page) . Set.findMin . byUse <$!> readIORef cache

bytes :: PageCache -> IO Int32
bytes cache = total <$!> readIORef cache

admit, evict :: PageCache -> Page -> IO ()
admit cache p = do
    page <- readHandle p
    modifyIORef' cache $ \(Pages urls uses held) ->
        Pages (IntMap.insert (fromIntegral (url page)) p urls) (Set.insert (Use (used page) p) uses) (held + size page)
evict cache p = do
    page <- readHandle p
    modifyIORef' cache $ \(Pages urls uses held) ->
        Pages (IntMap.delete (fromIntegral (url page)) urls) (Set.delete (Use (used page) p) uses) (held - size page)

touch :: PageCache -> Page -> Int64 -> IO ()
touch cache p now = do
    page <- readHandle p
    writeHandle p page {used = now}
    modifyIORef' cache $ \pages -> pages {byUse = Set.insert (Use now p) (Set.delete (Use (used page) p) (byUse pages))}
